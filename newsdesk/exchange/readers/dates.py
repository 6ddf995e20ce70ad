"""Dates as agencies, feeds and people write them. A zone is kept where one is given, and never made up."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from newsdesk.exchange.readers.results import BadValue, quoted

# The end of an embargo that names no time: it lasts until a later version lifts it.
UNTIL_FURTHER_NOTICE = datetime(9999, 1, 1, tzinfo=UTC)

_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])[.,]?(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)[.,日]?(.*)")
_RFC_822 = re.compile(r"(\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(:\d\d)? ([-+]\d{4}|GMT|UTC?|Z|[ECMP][SD]T)")
_UNIX_DATE = re.compile(r"\w{3} \w{3} \d\d? \d\d:\d\d:\d\d ([-+]\d{4}|GMT|UTC|[ECMP][SD]T) \d{4}")
# A region's clock, whose offset depends on the season: "Europe/Paris", "ET".
_REGION = re.compile(r"(.+?)[ \[(]+([A-Z][a-z]+/[\w/-]+|[ECMP]T)[\])]?")
_AMERICAN_CLOCKS = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
# With an offset, the name after it says nothing more.
_NAMED_OFFSET = re.compile(r"(?<=[-+]\d{4}) [A-Z]{3,4}$")
_TWELVE_HOURS = re.compile(r"(0\d|1[0-2])(:[\d:]+) ?([AaPp])[Mm]")
_NUMBER = re.compile(r"(\d{5}|\d{9,10}|\d{12,13})([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "tr", "ru"]


class AmbiguousDate(BadValue):
    def __init__(self, text: str) -> None:
        super().__init__(f"The date {quoted(text)} could start with the day or the month. Write it as YYYY-MM-DD.")


def parse_date(text: str, day_first: bool | None = None) -> datetime | None:
    """The moment that the text names, or None for no text. Raises `BadValue` for anything else."""
    text = " ".join(text.split())
    if not text:
        return None
    moment = None
    if re.search(r"(?<![-+]\d{4}) IST$", text):
        raise BadValue(f"In {quoted(text)}, IST could be India, Ireland or Israel. Write the offset, as in +05:30.")
    if len(text) <= 100:
        with suppress(ValueError, OverflowError):
            moment = _parse(_NAMED_OFFSET.sub("", text), day_first)
    if moment is None and day_first is None and needs_asking(text):
        raise AmbiguousDate(text)
    # Years at the calendar's very ends overflow when they move between zones.
    if moment is None or not 1000 <= moment.year <= 9999 or (moment.year, moment.month) == (9999, 12):
        raise BadValue(f"{quoted(text)} is not a date. Write it as 2026-03-01 or 2026-03-01T09:30:00Z.")
    return moment


def first_date(*texts: object) -> datetime | None:
    """The first value that is a date. Nobody can correct a feed, so its bad date must not cost the article."""
    for text in texts:
        with suppress(BadValue):
            if isinstance(text, str) and (moment := parse_date(text)):
                return moment
    return None


def shows_day_first(text: str) -> bool | None:
    """What this date proves about the order of day and month, if anything."""
    if match := _YEAR_LAST.fullmatch(text.strip()):
        first, second = int(match[1]), int(match[3])
        if first > 12 >= second:
            return True
        if second > 12 >= first:
            return False
    return None


def could_be_either(text: str) -> bool:
    """Whether day and month could change places."""
    match = _YEAR_LAST.fullmatch(text.strip())
    return match is not None and int(match[1]) != int(match[3]) and all(1 <= int(n) <= 12 for n in match.group(1, 3))


def needs_asking(text: str) -> bool:
    match = _YEAR_LAST.fullmatch(text.strip())
    # Every country that writes dates with dots puts the day first.
    return match is not None and match[2] != "." and could_be_either(text)


@lru_cache(maxsize=1024)
def _parse(text: str, day_first: bool | None) -> datetime | None:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:]}" if len(text) == 14 and text.isdigit() else text)
    if match := _REGION.fullmatch(text):
        return _in_region(_parse(match[1], day_first), match[2])
    if _RFC_822.fullmatch(text) or _UNIX_DATE.fullmatch(text):
        with suppress(ValueError):
            return parsedate_to_datetime(text.replace("-0000", "+0000"))
    if match := _YEAR_FIRST.fullmatch(text):
        return _from_parts(int(match[1]), int(match[2]), int(match[3]), match[4])
    if match := _YEAR_LAST.fullmatch(text):
        if day_first is None and needs_asking(text):
            return None
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if year < 100:
            year += 2000 if year < 69 else 1900
        month_first = second > 12 or (day_first is False and first <= 12)
        return _from_parts(year, *((first, second) if month_first else (second, first)), match[5])
    return _from_words(text) if re.search(r"[^\W\d]{3}", text) and re.search(r"\d", text) else None


def _in_region(moment: datetime | None, name: str) -> datetime | None:
    if moment is None or moment.tzinfo:
        return moment
    name = f"America/{_AMERICAN_CLOCKS[name]}" if name in _AMERICAN_CLOCKS else name
    return moment.replace(tzinfo=ZoneInfo(name)) if name in _regions() else None


_regions = cache(available_timezones)


def _from_number(number: float) -> datetime:
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)


def _from_parts(year: int, month: int, day: int, time: str) -> datetime | None:
    date = datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}")
    time = re.sub(r"^(?=\d:)", "0", time.lstrip(" T"))
    if match := _TWELVE_HOURS.fullmatch(time):
        time = f"{int(match[1]) % 12 + 12 * (match[3] in 'Pp'):02}{match[2]}"
    try:
        return datetime.fromisoformat(f"{date:%Y-%m-%d} {time}".strip())
    except ValueError:
        return _from_words(f"{date:%Y-%m-%d} {time}")


def _from_words(text: str) -> datetime | None:
    moment = _word_parser().get_date_data(text).date_obj
    if moment is not None and (offset := moment.utcoffset()) is not None:
        return moment.replace(tzinfo=timezone(offset))
    return moment


@cache
def _word_parser() -> Any:
    from dateparser.date import DateDataParser

    # No "yesterday" and no missing parts: the result must not depend on the day of the import.
    return DateDataParser(_LANGUAGES, settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": True})
