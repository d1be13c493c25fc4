"""Files that people edit too, and that lorehooks only adds to."""

from typing import NamedTuple

from lorehooks.base.errors import LoreError
from lorehooks.base.text import decode


def read_if_there(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise LoreError(f"cannot read {path}: {error.strerror}", "make it a file that you can read") from error


class Editable(NamedTuple):
    """A file's text, in a form that turns back into the very same bytes."""

    path: str
    text: str
    encoding: str

    @classmethod
    def of(cls, path: str, data: bytes) -> "Editable":
        text, encoding = decode(data)
        if "\0" in text:
            raise LoreError(f"{path} is not text, so nothing was added", "save it as UTF-8, then try again")
        if encoding.startswith("utf"):
            return cls(path, text, encoding)
        # Its encoding could only be guessed, so its bytes are carried as they are and only ASCII is put among them.
        return cls(path, data.decode("ascii", "surrogateescape"), "ascii")

    @property
    def line_end(self) -> str:
        return next((end for end in ("\r\n", "\n", "\r") if end in self.text), "\n")

    def encoded(self, edited: str) -> bytes:
        try:
            return edited.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            raise self.cannot_hold(edited[error.start]) from error

    def cannot_hold(self, character: str) -> LoreError:
        return LoreError(
            f"{self.path} is not UTF-8, so there is no safe way to write `{character}` in it, and nothing was added",
            "save it as UTF-8, then try again",
        )
