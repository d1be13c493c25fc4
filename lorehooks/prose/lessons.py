"""Lessons: bullets of `- [YYYY-MM-DD HH:MM] what went wrong → do instead`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lorehooks.prose.blocks import LISTS, Markdown, span

STAMP = re.compile(r"\**\[(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]+(\d\d?):(\d\d)[^\]]*)?\]\**:?\s*")
# Code spans are matched only so that an arrow inside one is passed over.
_ARROWS = (re.compile(r"`[^`]*`|(→)"), re.compile(r"`[^`]*`|\s(--?>|=>)\s"))


class Lesson(NamedTuple):
    number: int  # the oldest is 1, so a new lesson renumbers none
    line: int
    when: str  # empty if undated
    text: str

    @property
    def label(self) -> str:
        return f"lesson:{self.number}"

    @property
    def dated(self) -> str:
        return f"[{self.when}] {self.text}" if self.when else self.text

    @property
    def halves(self) -> tuple[str, str]:
        """What went wrong, and what to do instead. With no arrow, all of it is the second."""
        arrow = next((match for pattern in _ARROWS for match in pattern.finditer(self.text) if match[1]), None)
        wrong, instead = (self.text[: arrow.start()], self.text[arrow.end() :]) if arrow else ("", "")
        return (wrong.strip(), instead.strip()) if instead.strip() else ("", self.text)


def lessons_in(document: Markdown) -> list[Lesson]:
    """Newest first, however the file is ordered. An undated bullet stays behind the one above it."""
    keyed, key = [], "9999"
    for line, text in bullets_in(document):
        stamp, when = STAMP.match(text), ""
        if stamp:
            year, month, day, hour, minute = stamp.groups()
            key = when = f"{year}-{month:0>2}-{day:0>2}" + (f" {hour:0>2}:{minute}" if hour else "")
        keyed.append((key, Lesson(0, line, when, text[stamp.end() if stamp else 0 :])))
    keyed.sort(key=lambda pair: pair[0], reverse=True)
    return [lesson._replace(number=len(keyed) - at) for at, (_, lesson) in enumerate(keyed)]


def bullets_in(document: Markdown) -> Iterator[tuple[int, str]]:
    for item in (item for block in document.blocks if block.type in LISTS for item in block.children):
        if text := " ".join(document.source(item).split()):
            yield span(item).start + 1, text
