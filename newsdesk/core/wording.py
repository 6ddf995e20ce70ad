def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 category", "1,500 categories"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
