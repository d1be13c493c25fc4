"""Which reader a file gets."""

import re

from lorehooks.base.text import composed, plain_text
from lorehooks.code.outline import Outline

# A table is `module.NAME` under languages/. Of several, the first that reads the file without error is used.
_BY_ENDING = {
    ".py .pyi .pyw": ("python.PYTHON",),
    ".js .jsx .mjs .cjs": ("javascript.JAVASCRIPT", "typescript.TSX"),
    ".ts .mts .cts": ("typescript.TYPESCRIPT",),
    ".tsx": ("typescript.TSX",),
    ".go": ("go.GO",),
    ".rs": ("rust.RUST",),
    ".java": ("java.JAVA",),
    ".kt .kts": ("kotlin.KOTLIN",),
    ".cs .csx": ("csharp.CSHARP",),
    ".c": ("c.C",),
    ".h": ("cpp.CPP", "c.C"),  # C's grammar reads some C++ without error, but wrongly
    ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp": ("cpp.CPP",),
    ".rb .rake .gemspec .ru": ("ruby.RUBY",),
    ".php .phtml": ("php.PHP",),
    ".sh .bash": ("shell.SHELL",),
}
_ENDING_OF_INTERPRETER = {"python": ".py", "node": ".js", "ruby": ".rb", "php": ".php"}
_ENDING_OF_INTERPRETER |= dict.fromkeys(("sh", "bash", "dash"), ".sh")
_ENDING_OF_NAME = {"Rakefile": ".rb", "Gemfile": ".rb"}

_TABLES = {ending: tables for endings, tables in _BY_ENDING.items() for ending in endings.split()}
_SHEBANG = re.compile(r"#!\s*\S*?(?:env\s+(?:-\S+\s+)*)?([a-z]+)[\d.]*(?:\s|$)")


def _ending(path: str) -> str:
    name = path.rpartition("/")[2]
    _, dot, ending = name.rpartition(".")
    return dot + ending.lower() if dot else _ENDING_OF_NAME.get(name, "")


def may_have_grammar(path: str) -> bool:
    """Whether the file is worth reading for declarations. A script may have no ending."""
    return _ending(path) in _TABLES or not _ending(path)


def read_outline(path: str, data: bytes) -> Outline:
    text, ending = composed(plain_text(data)), _ending(path)
    if not ending and (shebang := _SHEBANG.match(text[:200])):
        ending = _ENDING_OF_INTERPRETER.get(shebang[1], "")
    if ending not in _TABLES:
        return Outline(path, text)
    from lorehooks.code.syntax import SyntaxOutline

    return SyntaxOutline(path, text, _TABLES[ending])
