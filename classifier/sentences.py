"""Conditions in plain English."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classifier.conditions import CategoryCondition, Condition, SourceCondition, WordCondition
from classifier.settings import PLACES

_NAMED_ABSENCES = 3


class _Claim(NamedTuple):
    """Claims with the same opening share a clause."""

    opening: str
    subject: str
    conjunction: str = "and"
    counted: bool = False


def in_full(conditions: Sequence[Condition], names: Mapping[str, str]) -> str:
    return _with_exceptions(*_claims(conditions, names))


def in_one_line(conditions: Sequence[Condition], names: Mapping[str, str]) -> str:
    present, absent = _claims(conditions, names)
    if len(absent) <= 1:
        return _with_exceptions(present, absent)
    if present:
        return f"{_with_exceptions(present, [])}, and none of {len(absent)} exceptions applies"
    named, more = _with_exceptions([], absent[:_NAMED_ABSENCES]), len(absent) - _NAMED_ABSENCES
    return f"{named} (and {more} more)" if more > 0 else named


def _with_exceptions(present: list[_Claim], absent: list[_Claim]) -> str:
    text = ", but ".join(filter(None, (_joined(_clauses(present), "and"), "; ".join(_clauses(absent)))))
    return text[0].upper() + text[1:] if text else "Any article"


def _clauses(claims: list[_Claim]) -> list[str]:
    subjects: dict[tuple[str, str], list[str]] = {}
    for opening, subject, conjunction, counted in claims:
        named = subjects.setdefault((opening, conjunction), [])
        # A count at the end of a list would seem to hold for all of it.
        named.insert(0 if counted else len(named), subject)
    return [f"{opening} {_joined(named, conjunction)}" for (opening, conjunction), named in subjects.items()]


def _claims(conditions: Sequence[Condition], names: Mapping[str, str]) -> tuple[list[_Claim], list[_Claim]]:
    """What is present, and what is absent."""
    claims: dict[bool, list[_Claim]] = {True: [], False: []}
    tests_by_word: dict[str, list[WordCondition]] = {}
    for condition in conditions:
        if isinstance(condition, WordCondition):
            tests_by_word.setdefault(condition.word, []).append(condition)
    for tests in tests_by_word.values():
        if mentions := [test for test in tests if test.present]:
            widest = max(mentions, key=lambda test: PLACES.index(test.where))
            tests.remove(widest)
            claims[True].append(_mention(widest, tests))
        for test in tests:
            claims[test.present].append(_mention(test, []) if test.present else _absence(test))
    for condition in conditions:
        if not isinstance(condition, WordCondition):
            claims[condition.present].append(_circumstance(condition, names))
    return claims[True], claims[False]


def _mention(test: WordCondition, others: list[WordCondition]) -> _Claim:
    """Takes out of `others` the tests on the same word that fit into the same breath."""
    least = test.at_least
    often = f" at least {_times(least)}" if least > 1 else ""
    if cap := next((other for other in others if not other.present and other.where == test.where), None):
        others.remove(cap)
        most = cap.at_least - 1
        often = f" just {_times(most)}" if most == least else f" {least} to {most} times"
    if narrower := next((other for other in others if other.present and other.at_least == 1), None):
        others.remove(narrower)
        often += f" (including in the {narrower.where})"
    return _Claim(f"the {test.where} mentions", f"“{_as_found(test)}”{often}", counted=bool(often))


def _as_found(test: WordCondition) -> str:
    """The article's own form of the word, without a headline's capitals."""
    if not test.found or test.found.casefold() == test.word.casefold():
        return test.word
    return test.found.lower() if test.word.islower() else test.found


def _absence(test: WordCondition) -> _Claim:
    if test.at_least == 1:
        return _Claim(f"the {test.where} does not mention", f"“{test.word}”", "or")
    return _Claim(f"the {test.where} mentions", f"“{test.word}” at most {_times(test.at_least - 1)}")


def _circumstance(condition: CategoryCondition | SourceCondition, names: Mapping[str, str]) -> _Claim:
    conjunction = "and" if condition.present else "or"
    if isinstance(condition, CategoryCondition):
        opening = "it is also suggested for" if condition.present else "it is not suggested for"
        return _Claim(opening, names.get(condition.category, "a removed category"), conjunction)
    sources = _joined([condition.source, *condition.others], "or")
    if len(condition.others) > 2:
        sources = f"{condition.source} or one of {len(condition.others)} like it"
    return _Claim("the source is" if condition.present else "the source is not", sources, conjunction)


def _times(count: int) -> str:
    return "once" if count == 1 else "twice" if count == 2 else f"{count} times"


def _joined(parts: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}" if len(parts) > 1 else "".join(parts)
