"""Which files are searched, which are tests, and which of them have a word."""

import posixpath
import re
from collections.abc import Collection
from functools import lru_cache

from lorehooks.base.errors import LoreError
from lorehooks.code.file_names import has_code_name
from lorehooks.code.registry import read_outline
from lorehooks.code.syntax import SyntaxOutline
from lorehooks.evidence.reach.model import Symbol
from lorehooks.git.repo import decode_path
from lorehooks.git.snapshot import Commit, Snapshot

Family = tuple[str, ...]  # the endings of files that can use each other's declarations

PYTHON = (".py", ".pyi")
JAVASCRIPT = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
GO = (".go",)
_C = (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp")
_FAMILIES = (PYTHON, JAVASCRIPT, GO, _C, (".java", ".kt", ".kts"), (".sh", ".bash"))

_NOT_OUR_CODE = re.compile(r"(?:^|/)(?:node_modules|vendor|\.yarn)/|\.min\.js$")
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|spec|e2e|[\w.]+\.Tests?)/|(?:^|/)(?:test_[^/]*|tests?|conftest)\.\w+$"
    r"|[._-](?:test|spec|test-d|cy)\.\w+$|[a-z]Tests?\.(?:java|kt|cs|php)$"
)
# The user's settings must not change what is printed, and attributes on disk must not hide a file.
_GREP = ("grep", "--text", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-z", "-o", "-w")


@lru_cache(1024)
def family_of(path: str) -> Family:
    """Empty for a file that is not searched."""
    ending = posixpath.splitext(path)[1]
    if not (ending and has_code_name(path)) or _NOT_OUR_CODE.search(path):
        return ()
    if not isinstance(read_outline(path, b""), SyntaxOutline):  # a Makefile, say, has no tree to find uses in
        return ()
    return next((family for family in _FAMILIES if ending in family), (ending,))


def is_test(symbol: Symbol) -> bool:
    is_inline = symbol.path.endswith(".rs") and "tests" in symbol.name[:-1]
    return is_inline or _TEST.search(symbol.path) is not None


def files_with(snapshot: Snapshot, words: Collection[str], endings: Collection[str]) -> dict[str, set[str]]:
    """For each word, the files with one of these endings that have it. The snapshot is a commit or the index."""
    found: dict[str, set[str]] = {word: set() for word in words}
    if not words:
        return found
    # One pattern, as git would search each file once for each of several.
    pattern = "|".join(re.sub(r"([][\\.^$*+?(){}|])", r"\\\1", word) for word in sorted(words))
    tree = snapshot.treeish if isinstance(snapshot, Commit) else None
    arguments = (*_GREP, "-E", "-e", f"({pattern})", tree or "--cached", "--", *(f"*{each}" for each in endings))
    process = snapshot.repo.start(*arguments, env={"GIT_LITERAL_PATHSPECS": "0", "LC_ALL": "C"})
    output, errors = process.communicate()
    if process.returncode not in (0, 1):  # 1 is for no match
        raise LoreError(f"git grep failed: {decode_path(errors).strip()}", "put right what git reports, then try again")
    for place, word in set(re.findall(rb"([^\0]+)\0([^\n]*)\n", output)):
        path = decode_path(place).removeprefix(f"{tree}:" if tree else "")
        if not _NOT_OUR_CODE.search(path):
            found.setdefault(decode_path(word), set()).add(path)
    return found
