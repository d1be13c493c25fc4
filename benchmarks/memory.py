"""The memory of a process together with its workers and its git processes, where Linux's /proc tells it."""

import re
import threading
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.02


class MemoryWatch:
    """The largest sum of proportional set sizes that was seen, in which a page that they share counts once."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._most_kilobytes = 0
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def finish(self) -> float:
        """In megabytes."""
        self._finished.set()
        self._thread.join()
        return self._most_kilobytes / 1024

    def _watch(self) -> None:
        while not self._finished.wait(_SECONDS_BETWEEN_LOOKS):
            self._most_kilobytes = max(self._most_kilobytes, _kilobytes(self._pid))


def _kilobytes(pid: int) -> int:
    try:
        own = sum(map(int, re.findall(r"\nPss: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())))
        listings = [each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0  # it has ended, or this is not Linux
    return own + sum(_kilobytes(int(child)) for listing in listings for child in listing.split())
