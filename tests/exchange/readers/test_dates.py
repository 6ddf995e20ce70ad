import pytest

from newsdesk.exchange.readers import BadValue
from newsdesk.exchange.readers.dates import parse_date


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-03-01T09:30:00+10:30", "2026-03-01T09:30:00+10:30"),
        ("20260301T093000Z", "2026-03-01T09:30:00+00:00"),
        ("Sun, 01 Mar 2026 09:30:00 PST", "2026-03-01T09:30:00-08:00"),
        ("Sun, 01 Mar 2026 09:30:00 -0000", "2026-03-01T09:30:00+00:00"),
        ("Wed, 01 Jul 2026 09:30:00 CEST", "2026-07-01T09:30:00+02:00"),
        ("2026-03-01 09:30 UTC", "2026-03-01T09:30:00+00:00"),
        ("2026-03-01 09:30 PST", "2026-03-01T09:30:00-08:00"),
        ("01.07.2026 09:30 CEST", "2026-07-01T09:30:00+02:00"),
        ("3/25/2026 9:30 PM EDT", "2026-03-25T21:30:00-04:00"),
        ("2026/03/01 09:30:00 GMT", "2026-03-01T09:30:00+00:00"),
        ("Sept. 3, 2026, 9:30 a.m. ET", "2026-09-03T09:30:00-04:00"),
        ("2026-07-01 09:30:00 Europe/Paris", "2026-07-01T09:30:00+02:00"),
        ("2026-03-01T09:30:00+01:00[Europe/Paris]", "2026-03-01T09:30:00+01:00"),
        ("2026-03-01 09:30:00 +0530 IST", "2026-03-01T09:30:00+05:30"),
        ("Sun Mar 01 09:30:00 +0000 2026", "2026-03-01T09:30:00+00:00"),
        ("2026/3/1 9:30", "2026-03-01T09:30:00"),
        ("01.03.2026 09:30", "2026-03-01T09:30:00"),
        ("3/25/2026 9:30 PM", "2026-03-25T21:30:00"),
        ("3/25/2026 12:05:10 am", "2026-03-25T00:05:10"),
        ("March 1st, 2026", "2026-03-01T00:00:00"),
        ("01-Mar-26", "2026-03-01T00:00:00"),
        ("1. März 2026", "2026-03-01T00:00:00"),
        ("46082.5", "2026-03-01T12:00:00"),
        ("1772357400", "2026-03-01T09:30:00+00:00"),
        ("1772357400000", "2026-03-01T09:30:00+00:00"),
        ("20260301093000", "2026-03-01T09:30:00"),
    ],
)
def test_a_spelling_gives_its_moment_and_zone(text, expected):
    assert parse_date(text).isoformat() == expected


@pytest.mark.parametrize("text", ["yesterday", "March 2026", "2026-02-30", "31/31/2026", "17", "0001-01-01", "1/2/26"])
def test_anything_else_is_refused_rather_than_guessed(text):
    with pytest.raises(BadValue, match=text):
        parse_date(text)


def test_a_zone_with_several_meanings_is_not_guessed():
    with pytest.raises(BadValue, match="India, Ireland or Israel"):
        parse_date("Sun, 01 Mar 2026 09:30:00 IST")
