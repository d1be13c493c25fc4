"""Text as people save it, and as it is safe to show."""

import codecs
import re

_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Controls, bytes that are not UTF-8, line separators, what reorders text, and what hides it. An emoji flag is
# matched first, as it is the one honest use of tag characters.
_UNSAFE = (
    "(\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)|"
    "[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u206f\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)


def decode(data: bytes) -> tuple[str, str]:
    """The text, and an encoding that turns it back into the same bytes. A BOM stays in the text."""
    likely = [encoding for mark, encoding in _MARKED if data.startswith(mark)]
    if len(data) > 3 and data[0] and data[2] and not (data[1] or data[3]):
        likely.append("utf-16-le")
    elif len(data) > 3 and data[1] and data[3] and not (data[0] or data[2]):
        likely.append("utf-16-be")
    for encoding in (*likely, "utf-8", "cp1252"):
        try:
            return data.decode(encoding), encoding
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1"), "latin-1"


def readable(data: bytes) -> str:
    """The text as it was meant: a Windows-1252 character pasted into UTF-8 does not garble the rest."""
    text, encoding = decode(data)
    if encoding.startswith("utf"):
        return text
    strays = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
    return data.decode("utf-8", "surrogateescape").translate(strays)


def plain_text(data: bytes) -> str:
    """The text without its BOM, and with Unix line ends."""
    return readable(data).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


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
    return len(text.encode("utf-16-le", "replace")) // 2


def shortened(text: str, most: int, *, keep_end: bool = False) -> str:
    """The text, cut with an ellipsis to a `size` of at most `most`."""
    if size(text) <= most:
        return text
    units, kept = text.encode("utf-16-le", "replace"), 2 * (most - 1)
    if keep_end:
        return "…" + units[-kept:].decode("utf-16-le", "ignore")
    return units[:kept].decode("utf-16-le", "ignore").rstrip() + "…"
