"""The files under samples/: source code with marks that say what it declares and what a formatter may change.

«kind=Type.name¦code»  a declaration, and the code that goes when it is deleted
‹text›                 a string that may have either kind of quotes
‚                      an optional trailing comma
⟨text⟩                 optional brackets and the like

Each has a function `total` that calls `add(1, 7001, "a  b")`, for the tests to edit and delete.
"""  # noqa: RUF002

import re
from pathlib import Path

from lorehooks.base.touches import parse_name
from lorehooks.code.registry import read_outline

_MARK = re.compile(r"«([a-z ]+)=([^¦]+)¦|»")


class Sample:
    def __init__(self, file):
        self.path = file.stem
        self.marked = file.read_text(encoding="utf-8")
        self.kinds = {parse_name(name): kind for kind, name in _MARK.findall(self.marked) if name}
        self.line_comment = "#" if self.path.endswith((".py", ".rb", ".sh")) else "//"

    def __repr__(self):
        return self.path

    def text(self, without=None, quote="'", commas=False, brackets=False):
        """The source. A declaration that is left out keeps its name in a comment."""
        kept, open_names = "", []
        pieces = _MARK.split(self.marked)
        for code, name in zip(pieces[::3], [*pieces[2::3], "end"], strict=True):
            kept += "" if without in open_names else code
            open_names = [*open_names, parse_name(name)] if name else open_names[:-1]
        kept = re.sub("⟨(.*?)⟩", r"\1" if brackets else "", re.sub("[‹›]", quote, kept)).replace("‚", "," * commas)
        return kept + (f"{self.line_comment} {without[-1]} was here\n" if without else "")

    def outline(self, text=None):
        return read_outline(self.path, (self.text() if text is None else text).encode())


SAMPLES = [Sample(file) for file in sorted((Path(__file__).parent / "samples").iterdir())]
