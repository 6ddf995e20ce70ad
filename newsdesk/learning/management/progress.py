"""Progress on a terminal or in a log."""

from collections.abc import Callable


def stage_printer(say: Callable[[str], None]) -> Callable[[float, str], None]:
    """Says each stage as it begins, and again after every further tenth of the work."""
    last = (0.0, "")

    def report(share: float, message: str) -> None:
        nonlocal last
        if message != last[1] or share >= last[0] + 0.1:
            last = share, message
            say(f"{share:4.0%}  {message}")

    return report
