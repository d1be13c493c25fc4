"""A justfile's recipes, aliases, modules and variables."""

import re

from lorehooks.code.formats.base import FormatOutline

_NAME = r"(?P<name>[A-Za-z_][\w-]*+)"
_STRING = r"""'''[\s\S]*?'''|\"\"\"[\s\S]*?\"\"\"|```[\s\S]*?```|'[^']*'|"(?:\\[\s\S]|[^"\\])*+"|`[^`]*`"""
_INDENTED = r"(?:\n++[ \t]++\S.*)*+"
_STATEMENT = re.compile(
    rf"""^(?:\[.*\n){{0,20}}+  # attributes
    (?P<header>[^\s\#](?:{_STRING}|\\\n|[^\n\#])*+).*
    (?:{_INDENTED}\n[)}}].*)*+{_INDENTED}""",
    re.MULTILINE | re.VERBOSE,
)
_FORMS = (
    ("alias", re.compile(rf"alias[ \t]+{_NAME}[ \t]*:=")),
    ("variable", re.compile(rf"(?:(?:export|eager)[ \t]+)*{_NAME}[ \t]*:=[ \t]*")),
    ("recipe", re.compile(rf"@?{_NAME}(?:{_STRING}|[^:])*+:(?!=)")),
    ("module", re.compile(rf"mod\??[ \t]+{_NAME}")),
)
_STRING_OR_COMMENT = re.compile(r"""'[^'\n]*'|"[^"\n]*"|(?P<comment>(?<!\S)#(?!!).*)""")


class JustOutline(FormatOutline):
    title = "a justfile"
    header = r"^(?:\w+[ \t]+)?@?§.*:"

    def _read(self) -> None:
        self._comments = [each.span() for each in _STRING_OR_COMMENT.finditer(self.text) if each["comment"]]
        for statement in _STATEMENT.finditer(self.text):
            for kind, form in _FORMS:
                if header := form.match(self.text, *statement.span("header")):
                    value = (header.end(), statement.end()) if kind == "variable" else None
                    self._declare((header["name"],), kind, header.span("name"), statement.span(), value)
                    break
