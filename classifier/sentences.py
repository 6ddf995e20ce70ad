"""Conditions in plain English."""

from collections.abc import Mapping, Sequence

from classifier.conditions import CategoryCondition, Condition, SourceCondition, WordCondition

_NAMED_ABSENCES = 3


def in_full(conditions: Sequence[Condition], names: Mapping[str, str]) -> str:
    present = _joined(_clauses([c for c in conditions if c.present], names), "and")
    absent = "; ".join(_clauses([c for c in conditions if not c.present], names))
    return _sentence(f"{present}, but {absent}" if present and absent else present or absent)


def in_one_line(conditions: Sequence[Condition], names: Mapping[str, str]) -> str:
    absent = [condition for condition in conditions if not condition.present]
    if len(absent) <= 1:
        return in_full(conditions, names)
    if present := _clauses([condition for condition in conditions if condition.present], names):
        return _sentence(f"{_joined(present, 'and')}, and none of {len(absent)} exceptions applies")
    named, more = "; ".join(_clauses(absent[:_NAMED_ABSENCES], names)), len(absent) - _NAMED_ABSENCES
    return _sentence(f"{named} (and {more} more)" if more > 0 else named)


def _clauses(conditions: Sequence[Condition], names: Mapping[str, str]) -> list[str]:
    """One clause for each subject; the conditions are all present or all absent."""
    present = bool(conditions) and conditions[0].present
    objects: dict[str, list[str]] = {}
    for condition in conditions:
        if isinstance(condition, WordCondition):
            opening = f"the {condition.where} {'mentions' if present else 'does not mention'}"
            objects.setdefault(opening, []).append(f"“{condition.word}”{_times(condition.at_least)}")
        elif isinstance(condition, CategoryCondition):
            opening = "it is also suggested for" if present else "it is not suggested for"
            objects.setdefault(opening, []).append(names.get(condition.category, "a removed category"))
        else:
            objects.setdefault("the source is" if present else "the source is not", []).append(_sources(condition))
    return [f"{opening} {_joined(named, 'and' if present else 'or')}" for opening, named in objects.items()]


def _sources(condition: SourceCondition) -> str:
    if len(condition.others) > 2:
        return f"{condition.source} or one of {len(condition.others)} like it"
    return _joined([condition.source, *condition.others], "or")


def _times(at_least: int) -> str:
    return "" if at_least == 1 else " at least twice" if at_least == 2 else f" at least {at_least} times"


def _joined(parts: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] if text else "Any article"
