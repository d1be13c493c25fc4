"""Whether a change could break a mention at all. Every commit asks, so nothing here parses code or Markdown."""

from collections.abc import Iterable
from typing import NamedTuple

from lorehooks.code.file_names import has_code_name
from lorehooks.evidence.documents.catalog import MARKDOWN_ENDINGS, Catalog
from lorehooks.git.snapshot import FILE, Changes, Snapshot, ancestors
from lorehooks.prose.cues import MEMBER, NAME, SCRIPT, cues_of_path, runner_of

MAX_SOURCE_BYTES = 2 * 1024 * 1024
COMMENT_STARTS = (b"//", b"# ", b"#\t", b"##", b"/*", b"* ", b"-- ", b"<!--", b'"""')

_FEW = 20  # cues that are quicker to look for one by one
_USE_STARTS = (b"return ", b"await ", b"import ", b"from ", b"assert ", b"if ", b"raise ", b"throw ")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or byte in b"_$" else 32 for byte in range(256))


class Suspects(NamedTuple):
    documents: list[str]
    cues: set[str]  # of what the change takes away, and a document may mention


def words_of(data: bytes) -> list[bytes]:
    """Several times faster than a regular expression."""
    return data.translate(_SPACED).split()


def suspects(documents: Catalog, before: Snapshot, after: Snapshot, changes: Changes) -> Suspects:
    """The documents that may mention what the change takes away."""
    if not documents:
        return Suspects([], set())
    deleted = [path for path, change in changes.items() if change.old and not change.new]
    emptied = [folder for folder in {each for path in deleted for each in ancestors(path)} if not after.entry(folder)]
    lost = {cue for path in (*deleted, *emptied) for cue in cues_of_path(path)}
    edited = [path for path, change in changes.items() if change.old and change.old.kind == FILE]
    edited = [path for path in edited if not path.lower().endswith(MARKDOWN_ENDINGS) and _may_declare(path)]
    before.prefetch(edited)
    after.prefetch(edited)
    for path in edited:
        lost |= _lost_words(path, before.read(path, MAX_SOURCE_BYTES), after.read(path, MAX_SOURCE_BYTES))
    met = {path: _among(lost, cues or "") for path, (_, cues) in documents.items()}
    # A document that moves may leave its relative links behind.
    found = {path for path, cues in met.items() if cues} | (documents.keys() & deleted)
    return Suspects(sorted(found), set().union(*met.values()))


def _among(lost: set[str], cues: str) -> set[str]:
    if len(lost) > _FEW:
        return lost.intersection(cues.split(" "))
    return {cue for cue in lost if f" {cue} " in cues}


def _may_declare(path: str) -> bool:
    return has_code_name(path) or bool(runner_of(path)) or "." not in path.rpartition("/")[2]


def _lost_words(path: str, old: bytes | None, new: bytes | None) -> set[str]:
    """The cues of the names that a file may have stopped declaring."""
    was, now = _lines(old), _lines(new)
    if runner_of(path):
        return {SCRIPT + word for word in _words(_without(was, now))}
    # A declaration's name comes before any `=`.
    removed = _words(line.partition(b"=")[0] for line in _without(was, now) if not line.startswith(_USE_STARTS))
    added = _words(_without(now, was))
    return {MEMBER + word for word in removed} | {NAME + word for word in removed - added}


def _lines(data: bytes | None) -> dict[bytes, int]:
    counts: dict[bytes, int] = {}
    for line in map(bytes.strip, (data or b"").splitlines()):
        counts[line] = counts.get(line, 0) + 1
    return counts


def _without(lines: dict[bytes, int], others: dict[bytes, int]) -> list[bytes]:
    return [
        line for line, count in lines.items() if count > others.get(line, 0) and not line.startswith(COMMENT_STARTS)
    ]


def _words(lines: Iterable[bytes]) -> set[str]:
    return {word.decode(errors="replace") for word in set(words_of(b" ".join(lines)))}
