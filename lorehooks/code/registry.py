"""Which grammar reads a file, and loading it."""

import importlib.machinery
import importlib.util
import re
from functools import cache
from types import ModuleType

import tree_sitter

from lorehooks.base.errors import LoreError
from lorehooks.code.grammar import Language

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
_ENDING_OF_INTERPRETER = {
    "python": ".py",
    "node": ".js",
    "ruby": ".rb",
    "php": ".php",
    "sh": ".sh",
    "bash": ".sh",
    "dash": ".sh",
}
_ENDING_OF_NAME = {"Rakefile": ".rb", "Gemfile": ".rb"}

_TABLES = {ending: tables for endings, tables in _BY_ENDING.items() for ending in endings.split()}
_SHEBANG = re.compile(r"#!\s*\S*?(?:env\s+(?:-\S+\s+)*)?([a-z]+)[\d.]*(?:\s|$)")


def _ending(path: str) -> str:
    name = path.rpartition("/")[2]
    if name in _ENDING_OF_NAME:
        return _ENDING_OF_NAME[name]
    _, dot, ending = name.rpartition(".")
    return dot + ending.lower() if dot else ""


def may_have_grammar(path: str) -> bool:
    """Whether the file is worth reading for declarations. A script may have no ending."""
    return _ending(path) in _TABLES or not _ending(path)


def tables_for(path: str, text: str) -> tuple[str, ...]:
    ending = _ending(path)
    if not ending and (shebang := _SHEBANG.match(text[:200])):
        ending = _ENDING_OF_INTERPRETER.get(shebang[1], "")
    return _TABLES.get(ending, ())


@cache
def load(table: str) -> tuple[Language, tree_sitter.Parser]:
    module, _, name = table.partition(".")
    language: Language = getattr(importlib.import_module(f"lorehooks.code.languages.{module}"), name)
    try:
        grammar = getattr(_binding(language.package), language.entry)()
        return language, tree_sitter.Parser(tree_sitter.Language(grammar))
    except Exception as error:
        # Falling back to the whole-word rule would let deletions through unnoticed.
        raise LoreError(
            f"the grammar {language.package} failed to load: {error}",
            "reinstall lorehooks (under pre-commit, run `pre-commit clean`)",
        ) from error


def _binding(package: str) -> ModuleType:
    """A wheel's compiled module alone, if it has the usual one: its `__init__` costs more than a parse."""
    spec = importlib.util.find_spec(package)
    folders = spec.submodule_search_locations if spec else None
    compiled = importlib.machinery.PathFinder.find_spec(f"{package}._binding", folders) if folders else None
    if not (compiled and compiled.loader):
        return importlib.import_module(package)
    module = importlib.util.module_from_spec(compiled)
    compiled.loader.exec_module(module)
    return module
