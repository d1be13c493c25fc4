"""Dates as people spell them."""

import datetime
import re

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)|(\d{4})(\d\d)(\d\d)$")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(?!\d)")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_IN_WORDS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def readings(written: str) -> list[datetime.date]:
    """The days that a spelling can mean: two for 01/02/2026, none for what is no date."""
    if match := _YEAR_FIRST.match(written):
        orders = [[int(part) for part in match.groups() if part]]
    elif match := _YEAR_LAST.match(written):
        first, second, year = map(int, match.groups())
        orders = [[year, first, second], [year, second, first]]
    else:
        return _in_words(" ".join(re.split(r"[\s,.-]+", _ORDINAL.sub("", written))))
    days = set()
    for year, month, day in orders:
        try:
            days.add(datetime.date(year, month, day))
        except ValueError:
            continue
    return sorted(days)


def _in_words(written: str) -> list[datetime.date]:
    for pattern in _IN_WORDS:
        try:
            return [datetime.datetime.strptime(written, pattern).date()]
        except ValueError:
            continue
    return []


def normal_date(written: str) -> str:
    """YYYY-MM-DD where there is one reading, else as written: dates never decide a verdict."""
    if len(written) == 10 and written[4] == written[7] == "-":
        return written
    days = readings(written) if written else []
    return days[0].isoformat() if len(days) == 1 else written
