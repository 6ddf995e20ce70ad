class Refusal(Exception):
    """Something that a person asked for cannot be done. The message tells them why, in one sentence."""
