"""Text as people save it, and as it is safe to show."""

import codecs
import re
from collections.abc import Sequence

# Controls, bytes that are not UTF-8, line separators, what reorders text, and what hides it. An emoji flag is
# matched first, as it is the one honest use of tag characters.
_UNSAFE = (
    "(\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)|"
    "[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u206f\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start]
    return bytes([byte]).decode("cp1252", "ignore") or chr(byte), error.start + 1


codecs.register_error("windows-1252", _as_windows_1252)


def readable(data: bytes) -> str:
    """The text as it was meant, without its BOM. Windows-1252 that is pasted into UTF-8 does not garble the rest."""
    from json import detect_encoding  # a quiet hook reads no text, and is spared the import

    return data.decode(detect_encoding(data), "windows-1252")


def plain_text(data: bytes) -> str:
    """The text with Unix line ends."""
    return readable(data).replace("\r\n", "\n").replace("\r", "\n")


def composed(text: str) -> str:
    """Accents in their composed form, so that `é` equals `é` however it was typed."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def printable(text: str, keep: str = "") -> str:
    """Text that cannot steer or disguise a terminal: such characters, except those in `keep`, are spelled out."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: match[0] if match[1] or match[0] in keep else ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def size(text: str) -> int:
    """In UTF-16 units, which is how coding agents count their limits."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def shortened(text: str, most: int, *, keep_end: bool = False) -> str:
    """The text, cut with an ellipsis to a `size` of at most `most`."""
    if size(text) <= most:
        return text
    units, kept = text.encode("utf-16-le", "replace"), 2 * (most - 1)
    if keep_end:
        return "…" + units[-kept:].decode("utf-16-le", "ignore")
    return units[:kept].decode("utf-16-le", "ignore").rstrip() + "…"


def listed(items: Sequence[str], most: int) -> str:
    """`a, b and c`, or `a, b and 3 more`."""
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
