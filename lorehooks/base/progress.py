"""A progress line for long runs, on a terminal only."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lorehooks.base.workers import is_worker

T = TypeVar("T")

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def with_progress(items: Iterable[T], doing: str, total: int) -> Iterator[T]:
    if not sys.stderr.isatty() or is_worker():
        yield from items
        return
    due, shown = time.monotonic() + _QUIET_SECONDS, ""
    try:
        for done, item in enumerate(items):
            if time.monotonic() >= due:
                due, shown = time.monotonic() + _REDRAW_SECONDS, f"{doing}: {done:,} of {total:,}"
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
