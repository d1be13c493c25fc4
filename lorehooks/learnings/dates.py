"""Dates as people spell them."""

import contextlib
import datetime
from functools import lru_cache

# dateutil fills in what a spelling leaves out. These differ in every part, which shows when it has.
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 2))


def readings(written: str) -> list[datetime.date]:
    """The days that a spelling can mean: two for 01/02/2026, none for what is not a whole date."""
    with contextlib.suppress(ValueError):
        return [datetime.date.fromisoformat(written[:10])]
    from dateutil.parser import parse  # slow to import, and seldom needed

    days = set()
    for is_day_first in {False, not written[:4].isdigit()}:
        with contextlib.suppress(ValueError, ArithmeticError):
            one, other = (parse(written, default=each, dayfirst=is_day_first, ignoretz=True) for each in _DEFAULTS)
            if one == other and str(one.year) in written:
                days.add(one.date())
    return sorted(days)


@lru_cache(4096)
def normal_date(written: str) -> str:
    """YYYY-MM-DD where there is one reading, else as written: dates never decide a verdict."""
    days = readings(written) if written else []
    return days[0].isoformat() if len(days) == 1 else written
