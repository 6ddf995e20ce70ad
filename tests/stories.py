"""Tiny stories whose categories a model can learn in an instant."""

BEATS = {
    "oil": "crude barrels refinery tanker wells",
    "gas": "pipeline methane storage terminal cubic",
    "wind": "turbines offshore blades gusts rotor",
    "solar": "panels photovoltaic rooftop sunlight inverter",
    "markets": "futures traders auction prices hedging",
}


def story_about(*beats, number=0):
    """A title and body that use most of these beats' words."""
    words = [word for beat in beats for at, word in enumerate(BEATS[beat].split()) if at == 0 or at != number % 6]
    filler = ["this week", "after talks", "in the north", "despite delays", "by spring", "once again", "in total"]
    return f"Report {number} on {words[0]}", f"Officials spoke of {', '.join(words)} {filler[number % 7]}."
