"""Whether a touch holds in one snapshot. This is the only definition of stale."""

import importlib
import posixpath
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from lorehooks.base.model import Name, Rule, Touch
from lorehooks.base.touches import leaves_repository
from lorehooks.git.repo import decode_path
from lorehooks.git.snapshot import FILE, FOLDER, SUBMODULE, SYMLINK, Entry, Snapshot, ancestors

if TYPE_CHECKING:
    from lorehooks.code.outline import Outline

MAX_SOURCE_BYTES = 2 * 1024 * 1024

_MAX_LINKS = 40
_LFS_POINTER = (b"version https://git-lfs.github.com/spec/", b"version https://hawser.github.com/spec/")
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
        self._unread: dict[str, str] = {}  # why a file has no outline

    def expect(self, touches: Iterable[Touch]) -> None:
        inside = [touch for touch in touches if not leaves_repository(touch.path)]
        self.snapshot.expect([touch.path for touch in inside])
        if sources := {touch.path for touch in inside if touch.symbol}:
            importlib.import_module("lorehooks.code.syntax")  # while git works
            self.snapshot.prefetch(sources)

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
            return place._replace(status="unjudged", detail=f"{place.path} is {self._unread[place.path]}")
        if names := outline.resolve(touch.symbol):
            return place._replace(rule="declaration", names=tuple(names))
        if outline.has_reader and not outline.has_error:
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
        if not (path.isascii() or self.snapshot.entry(path)):
            return self._nearest_in_any_form(path)
        for each in (path, *ancestors(path)):
            if entry := self.snapshot.entry(each):
                return each, entry
        return path, None

    def _nearest_in_any_form(self, path: str) -> tuple[str, Entry | None]:
        """Touches have composed accents, and any part of a path in git may have decomposed ones."""
        nearest: tuple[str, Entry | None] = path, None
        folder = ""
        for name in path.split("/"):
            spellings = (folder + name, folder + unicodedata.normalize("NFD", name))
            stored = next(filter(self.snapshot.entry, spellings), None)
            if stored is None:
                break
            nearest, folder = (stored, self.snapshot.entry(stored)), stored + "/"
        return nearest

    def _outline(self, path: str) -> "Outline | None":
        from lorehooks.code.registry import read_outline

        entry = self.snapshot.entry(path)
        if not entry or entry.kind != FILE:
            return None
        data = self.snapshot.read_as_stored(path, MAX_SOURCE_BYTES)
        if self.snapshot.is_in_lfs(path) or (data and data.startswith(_LFS_POINTER)):
            self._unread[path] = "kept in LFS, so it is not searched"
        elif data is None:
            self._unread[path] = "over 2 MiB, so it is not searched"
        else:
            return read_outline(path, data)
        return None
