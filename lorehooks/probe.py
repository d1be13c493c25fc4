"""Whether a touch holds in one snapshot. This is the only definition of stale."""

import importlib
import posixpath
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from lorehooks.git.repo import decode_path
from lorehooks.git.snapshot import FILE, FOLDER, SUBMODULE, SYMLINK, Entry, Snapshot, ancestors
from lorehooks.model import Name, Rule, Touch
from lorehooks.touches import leaves_repository

if TYPE_CHECKING:
    from lorehooks.symbols.outline import Outline

MAX_SOURCE_BYTES = 2 * 1024 * 1024

_MAX_LINKS = 40
_OUTLINES_KEPT = 16  # syntax trees are large, so callers take touches file by file


class Presence(NamedTuple):
    status: Literal["holds", "missing", "unjudged"]
    rule: Rule
    path: str  # after following symlinks
    entry: Entry | None = None
    detail: str = ""
    names: tuple[Name, ...] = ()  # the declarations that it resolves to


class Prober:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.outline = lru_cache(_OUTLINES_KEPT)(self._outline)

    def expect(self, touches: Iterable[Touch]) -> None:
        inside = [touch for touch in touches if not leaves_repository(touch.path)]
        self.snapshot.expect([touch.path for touch in inside])
        if any(touch.symbol for touch in inside):
            importlib.import_module("lorehooks.symbols.outline")  # while git works

    def probe(self, touch: Touch) -> Presence:
        place = self.locate(touch.path)
        if place.status != "holds" or not touch.symbol:
            return place
        if not place.entry or place.entry.kind == SUBMODULE:
            return place._replace(status="unjudged", detail=f"{place.path} is a submodule")
        if place.entry.kind != FILE:
            return place._replace(status="missing", detail=f"{place.path} is a folder, so it declares nothing")
        outline = self.outline(place.path)
        if outline is None:
            return place._replace(status="unjudged", detail=f"{place.path} is over 2 MiB, so it is not searched")
        if names := outline.resolve(touch.symbol):
            return place._replace(rule="declaration", names=tuple(names))
        if outline.language and not outline.has_error:
            detail = f"{place.path} does not declare `{'.'.join(touch.symbol)}`"
            return place._replace(status="missing", rule="declaration", detail=detail)
        if outline.word_site(touch.symbol[-1]):
            return place._replace(rule="word")
        return place._replace(status="missing", rule="word", detail=f"{place.path} has no word `{touch.symbol[-1]}`")

    def locate(self, path: str) -> Presence:
        """What a path leads to, following symlinks for as long as they stay in the repository."""
        written = path
        for _ in range(_MAX_LINKS):
            if leaves_repository(path):
                how = "is outside the repository" if path == written else "leaves the repository by a symlink"
                return Presence("unjudged", "path", path, detail=f"{written} {how}")
            if path == ".":
                return Presence("holds", "path", path, Entry(FOLDER))
            nearest, entry = self._nearest(path)
            if entry and entry.kind == SYMLINK:
                target = decode_path(self.snapshot.read(nearest) or b"")
                path = posixpath.normpath(posixpath.join(posixpath.dirname(nearest), target) + path[len(nearest) :])
            elif entry and nearest.count("/") == path.count("/"):
                return Presence("holds", "path", nearest, entry)
            elif entry and entry.kind == SUBMODULE:
                return Presence("unjudged", "path", path, detail=f"{written} is inside the submodule {nearest}")
            else:
                break
        return Presence("missing", "path", path, detail=f"there is no {path}")

    def _nearest(self, path: str) -> tuple[str, Entry | None]:
        """The path's own entry, or else that of its deepest ancestor that has one."""
        for each in (path, *ancestors(path)):
            for spelling in (each,) if each.isascii() else self._spellings(each):
                if entry := self.snapshot.entry(spelling):
                    return spelling, entry
        return path, None

    def _spellings(self, path: str) -> Iterable[str]:
        """Touches have composed accents, and any part of a path in git may have decomposed ones."""
        yield path
        folder, slash, name = path.rpartition("/")
        stored = self._nearest(folder)[0] if folder else ""
        if stored.count("/") == folder.count("/"):
            yield from (stored + slash + form for form in (name, unicodedata.normalize("NFD", name)))

    def _outline(self, path: str) -> "Outline | None":
        from lorehooks.symbols.outline import Outline

        entry = self.snapshot.entry(path)
        data = self.snapshot.read(path, MAX_SOURCE_BYTES) if entry and entry.kind == FILE else None
        return None if data is None else Outline(path, data)
