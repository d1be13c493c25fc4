"""The one edit made to an existing learning: its touches. Every other byte stays."""

import re
from collections.abc import Mapping

from lorehooks.learnings.document import Unreadable
from lorehooks.learnings.parse import touch_places
from lorehooks.learnings.write import double_quoted
from lorehooks.model import Name
from lorehooks.text import decode
from lorehooks.touches import parse_touch

# Safe unquoted, in a block list or a bracketed one, and never read as a number or a boolean.
_PLAIN = re.compile(r"(?=.*[./#])[^\W\d][\w./#$-]*")


def repointed(data: bytes, moves: Mapping[tuple[str, Name], str]) -> bytes:
    """The file with each touch whose target is in `moves` replaced, in the same quoting and encoding."""
    text, encoding = decode(data)
    try:
        places = touch_places(text)
    except Unreadable:
        return data
    for place in reversed(places):
        try:
            to = moves.get(parse_touch(place.value).target)
        except ValueError:
            continue
        if to:
            old = text[place.start : place.end]
            end = place.start + len(old.rstrip())  # a block scalar's span takes in its line end
            text = text[: place.start] + _quoted_like(old, to, encoding) + text[end:]
    return text.encode(encoding)


def _quoted_like(old: str, new: str, encoding: str) -> str:
    # An escape keeps a name out of a legacy encoding, where it might not fit or might change how the file is read.
    if not (new.isascii() or encoding.startswith("utf")):
        return double_quoted(new).encode("ascii", "backslashreplace").decode()
    if old.startswith("'") and new.isprintable():
        return "'" + new.replace("'", "''") + "'"
    return new if old[0] not in "\"'" and _PLAIN.fullmatch(new) else double_quoted(new)
