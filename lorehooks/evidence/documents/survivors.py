"""Whether the code still has a name, though not as the declaration that it was: an import, a string, a key."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lorehooks.base.model import Name
from lorehooks.base.progress import with_progress
from lorehooks.evidence.documents.catalog import MARKDOWN_ENDINGS
from lorehooks.evidence.documents.suspects import COMMENT_STARTS, words_of
from lorehooks.evidence.name_search import files_with
from lorehooks.evidence.probe import MAX_SOURCE_BYTES
from lorehooks.git.snapshot import Snapshot

_PROSE_ENDINGS = (*MARKDOWN_ENDINGS, ".rst", ".txt", ".adoc", ".patch", ".diff")
_MEDIA_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ico", ".woff", ".woff2", ".pdf", ".zip", ".mp4")
_TRAILING_COMMENT = re.compile(rb"\s(?://|# |/\*).*")
_IMPORT_OR_CALL = (
    rb"(?:import|from) .*|(?:(?:return|await|assert|new|const|let|[\w.]+ =) )*(?:[\w.]+[.(])?%s\(.*\)[^:{]*"
)


class Use(NamedTuple):
    path: str
    line: bytes


def is_searched(path: str) -> bool:
    return not path.lower().endswith(_PROSE_ENDINGS + _MEDIA_ENDINGS)


def parts_of(name: Name) -> list[bytes]:
    return words_of(" ".join(name).encode(errors="replace"))


def has_parts(name: Name, path: str, words: set[bytes]) -> bool:
    """A file's path may spell the module that qualifies a name."""
    *owners, last = parts_of(name)
    return last in words and all(part in words or part in path.encode(errors="replace") for part in owners)


def vanished(snapshot: Snapshot, names: Iterable[Name]) -> dict[Name, list[Use]]:
    """The names that the code has only in comments, calls and imports, each with those calls and imports."""
    left: dict[bytes, dict[Name, list[Use]]] = {}
    for name in filter(parts_of, names):
        left.setdefault(parts_of(name)[-1], {})[name] = []
    paths = list(filter(is_searched, files_with(snapshot, [word.decode() for word in left])))
    for path in with_progress(paths, "Reading code", len(paths)):
        data = snapshot.read(path, MAX_SOURCE_BYTES) or b""
        words = set(words_of(data))
        for word in left.keys() & words:
            here = [name for name in left[word] if has_parts(name, path, words)]
            lines = _uses(word, data) if here else []
            for name in here:
                if lines is None:
                    del left[word][name]
                else:
                    left[word][name] += [Use(path, line) for line in lines]
    return {name: uses for each in left.values() for name, uses in each.items()}


def are_leftovers(uses: list[Use], earlier: Snapshot) -> bool:
    """Whether these lines were all there while the name was declared. A new one gets the name from somewhere."""
    return all(use.line in (earlier.read(use.path, MAX_SOURCE_BYTES) or b"") for use in uses)


def lines_with(word: bytes, data: bytes) -> Iterator[bytes]:
    at = data.find(word)
    while at >= 0:
        end = data.find(b"\n", at)
        end = len(data) if end < 0 else end
        yield data[data.rfind(b"\n", 0, at) + 1 : end].strip()
        at = data.find(word, end)


def _uses(word: bytes, data: bytes) -> list[bytes] | None:
    """The calls and imports of a word. None if any other code has it."""
    uses = []
    for line in lines_with(word, data):
        if line.startswith(COMMENT_STARTS) or word not in words_of(_TRAILING_COMMENT.sub(b"", line)):
            continue
        if len(line) > 300 or not re.fullmatch(_IMPORT_OR_CALL % re.escape(word), line):
            return None
        uses.append(line)
    return uses
