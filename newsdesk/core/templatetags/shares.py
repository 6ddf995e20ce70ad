from django import template

register = template.Library()


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


@register.filter
def points(share: float | None) -> str:
    """A score out of 100."""
    return f"{share * 100:.1f}" if isinstance(share, int | float) else "–"
