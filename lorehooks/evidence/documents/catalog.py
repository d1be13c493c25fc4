"""Which files are documents, and the cues of each. A commit's are cached, and brought up to date by a diff."""

import contextlib
from collections.abc import Iterable

from lorehooks.base.errors import LoreError
from lorehooks.base.globs import is_glob, matching
from lorehooks.base.settings import Settings
from lorehooks.base.text import plain_text
from lorehooks.git.cache import Cache
from lorehooks.git.snapshot import FILE, SYMLINK, Commit, Snapshot

MAX_BYTES = 1024 * 1024
MARKDOWN_ENDINGS = (".md", ".mdc", ".mdx", ".markdown")

_NAMES = ("/AGENTS.md", "/CLAUDE.md", "/GEMINI.md", "/.github/copilot-instructions.md")
_FOLDERS = (
    "/.github/instructions/",
    "/.cursor/rules/",
    "/.agents/skills/",
    *(f"/.claude/{kind}/" for kind in ("rules", "skills", "commands", "agents")),
)
_OTHER_PROJECTS = ("/node_modules/", "/vendor/", "/third_party/", "/third-party/")

# Each document's object id, and its cues between spaces. It has none if it is too large.
Catalog = dict[str, tuple[str, str | None]]


def too_large(path: str) -> str:
    return f"{path} is over 1 MiB, so it is not checked; split it, or add it to `exclude` under `[docs]`"


def chosen(paths: Iterable[str], settings: Settings) -> list[str]:
    """Those of the paths that are documents, going by their names."""
    paths = list(paths)
    markdown = [path for path in paths if path.lower().endswith(MARKDOWN_ENDINGS)]
    found = {path for path in markdown if _is_for_agents("/" + path)}
    found |= _matching(settings.docs_include, markdown) | set(settings.docs_include).intersection(paths)
    return sorted(found - _matching(settings.docs_exclude, found))


def _is_for_agents(path: str) -> bool:
    is_named = path.endswith(_NAMES) or any(folder in path for folder in _FOLDERS)
    return is_named and not any(folder in path for folder in _OTHER_PROJECTS)


def _matching(patterns: Iterable[str], paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for pattern in patterns:
        below = (path for path in paths if f"{path}/".startswith(pattern + "/"))
        found.update(matching(pattern, paths) if is_glob(pattern) else below)
    return found


def documents_among(snapshot: Snapshot, paths: Iterable[str], settings: Settings) -> list[str]:
    """The files that hold these documents. A symlink stands for its target, so twins are read once."""
    files = set()
    for path in paths:
        entry = snapshot.entry(path)
        if entry and entry.kind == SYMLINK:
            from lorehooks.evidence.probe import Prober  # a quiet hook does without it

            place = Prober(snapshot).locate(path)
            path, entry = place.path, place.entry
        if entry and entry.kind == FILE:
            files.add(path)
    return sorted(files - _matching(settings.docs_exclude, files))


def catalog(commit: Commit, settings: Settings, *, cache_none: bool = True) -> Catalog:
    """Without `cache_none`, a commit that has no documents leaves no trace."""
    if not commit.oid or settings.docs_mode == "off":
        return {}
    cache = Cache(commit.repo.common_dir, "documents")
    scope = f"{settings.docs_include} {settings.docs_exclude}"
    key, (old_scope, names, known) = cache.newest() or ("", ("", [], {}))
    is_comparable = scope == old_scope
    if is_comparable and key == commit.oid:
        return dict(known)
    changes = None
    with contextlib.suppress(LoreError):  # that commit may have been pruned
        changes = Commit(commit.repo, key).changes_to_near(commit) if is_comparable else None
    if changes is None:
        names = chosen(commit.paths(), settings)
    elif (changed := chosen(changes, settings)) or not changes.keys().isdisjoint(known):
        names = sorted({*names, *changed} - {path for path in changed if not changes[path].new})
    else:
        cache.put(commit.oid, (scope, names, known))
        return dict(known)
    found = _read(commit, documents_among(commit, names, settings), dict(known.values()))
    if found or cache_none:
        cache.put(commit.oid, (scope, names, found))
    return found


def _read(commit: Commit, files: list[str], by_oid: dict[str, str | None]) -> Catalog:
    from lorehooks.prose.cues import cues

    oids = {path: entry.oid for path in files if (entry := commit.entry(path))}
    unread = sorted(set(oids.values()) - by_oid.keys())
    for oid, data in zip(unread, commit.repo.read_many(unread, MAX_BYTES), strict=True):
        by_oid[oid] = None if data is None else f" {' '.join(cues(plain_text(data)))} "
    return {path: (oid, by_oid[oid]) for path, oid in oids.items()}
