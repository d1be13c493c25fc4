"""Each file under `.lore/` or a learnings folder, reduced to a row that is cheap to cache and to scan."""

import marshal
from collections.abc import Mapping, Sequence
from typing import Any, Final

from lorehooks.base.model import Learning, Problem, Touch
from lorehooks.base.settings import LORE_FOLDER, TEMPLATES_FOLDER, TRAIL_FOLDER
from lorehooks.git.snapshot import FILE, Entry, Snapshot

MAX_BYTES = 256 * 1024

# (blob id, learning id, the id it replaces, whether it can be live, touched paths, packed learning, problems,
# the paths of its quotes).
# Plain tuples, because marshal loads ten thousand of them in a few milliseconds.
Row = tuple[str, str, str, bool, tuple[str, ...], bytes, tuple[Any, ...], tuple[str, ...]]
Rows = dict[str, Row]
OID: Final = 0
ID: Final = 1
REPLACES: Final = 2
ACTIVE: Final = 3
PATHS: Final = 4
PACKED: Final = 5
PROBLEMS: Final = 6
QUOTED: Final = 7

_NOTE_ENDINGS = (".md", ".markdown", ".mdx", ".md.txt")


def unpack(packed: bytes) -> Learning:
    id, title, file, touches, *rest = marshal.loads(packed)
    return Learning(id, title, file, tuple([tuple.__new__(Touch, each) for each in touches]), *rest)


def id_from_name(file: str) -> str:
    """The id that Trail gives a learning with none of its own."""
    import hashlib  # slow to import

    name = file.rpartition("/")[2].encode("utf-8", "surrogateescape")
    return "l-" + hashlib.sha1(name, usedforsecurity=False).hexdigest()[:6]


def replaced_id(learning: Learning) -> str:
    return "" if learning.status == "held" or learning.scope == "personal" else learning.replaces


def is_learning_file(path: str, folders: Sequence[str]) -> bool:
    return path.rpartition("/")[0] in folders and path.lower().endswith(".md")


def misplaced(path: str, folders: Sequence[str]) -> Problem | None:
    """A report for a file that looks meant as a learning, but is not where one would be read."""
    lowered = path.lower()
    if not lowered.endswith(_NOTE_ENDINGS) or _is_readme(path) or is_learning_file(path, folders):
        return None
    in_lore = lowered.startswith(".lore/") and not path.startswith(TEMPLATES_FOLDER + "/")
    nested = any(f"/{folder}/" in f"/{lowered}" for folder in (LORE_FOLDER, TRAIL_FOLDER))
    if not (in_lore or nested or path.startswith(tuple(folder + "/" for folder in folders))):
        return None
    return _advisory(path, f"not read as a learning; only `*.md` files directly in {folders[0]}/ are, so move it there")


def read_rows(snapshot: Snapshot, entries: Mapping[str, Entry], folders: Sequence[str]) -> Rows:
    from lorehooks.base.progress import with_progress
    from lorehooks.learnings.plain import plain_learning

    rows: Rows = {}
    wanted = []
    for path, entry in entries.items():
        is_read = is_learning_file(path, folders) or _is_template(path)
        if entry.kind != FILE and (is_read or any(f"{folder}/".startswith(f"{path}/") for folder in folders)):
            message = f"a {entry.kind} is not read for learnings or templates; commit the files themselves here"
            rows[path] = _row(entry, None, [_advisory(path, message)])
        elif is_read:
            wanted.append(path)
        elif problem := misplaced(path, folders):
            rows[path] = _row(entry, None, [problem])
    stored = snapshot.repo.read_many([entries[path].oid for path in wanted if entries[path].oid], MAX_BYTES)
    snapshot.expect([path for path in wanted if not entries[path].oid])
    for path in with_progress(wanted, "Reading learnings", len(wanted)):
        data = next(stored) if entries[path].oid else snapshot.read(path, MAX_BYTES)
        plain = plain_learning(path, data) if data and not _is_template(path) else None
        rows[path] = _row(entries[path], plain, []) if plain else _row(entries[path], *_parsed(path, data))
    return rows


def _parsed(path: str, data: bytes | None) -> tuple[Learning | None, list[Problem]]:
    if data is None:
        return None, [Problem(path, 1, f"it is over {MAX_BYTES // 1024} KiB; shorten or split it", key=path)]
    if _is_template(path):
        from lorehooks.base.templating import template_problems

        return None, template_problems(path, data)
    from lorehooks.learnings.parse import parse_learning

    learning, problems = parse_learning(path, data)
    if not learning and _is_readme(path) and b"touches:" not in data.partition(b"#")[0]:
        return None, []
    return learning, problems


def _row(entry: Entry, learning: Learning | None, problems: list[Problem]) -> Row:
    faults = tuple(map(tuple, problems))
    if not learning:
        return entry.oid if entry.kind == FILE else "", "", "", False, (), b"", faults, ()
    replaces = replaced_id(learning)
    active = learning.status not in ("held", "replaced", "retired") and learning.kind != "lesson"
    packed = marshal.dumps((*learning[:3], tuple(map(tuple, learning.touches)), *learning[4:]))
    paths = tuple([touch.path for touch in learning.touches])
    quoted = tuple([touch.path for touch in learning.touches if touch.quote])
    return entry.oid, learning.id, replaces, active, paths, packed, faults, quoted


def _advisory(path: str, message: str) -> Problem:
    """With no key, a problem never blocks."""
    return Problem(path, 1, message)


def _is_template(path: str) -> bool:
    return path.startswith(TEMPLATES_FOLDER + "/") and path.endswith(".j2")


def _is_readme(path: str) -> bool:
    return path.rpartition("/")[2].lower().startswith("readme.")
