"""One snapshot's learnings: which are live, and how they replace one another."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lorehooks.base.model import Learning, Problem
from lorehooks.base.settings import Settings
from lorehooks.git.snapshot import Snapshot
from lorehooks.learnings.rows import ACTIVE, ID, OID, PACKED, PATHS, PROBLEMS, REPLACES, Rows, unpack


class Summary(NamedTuple):
    """All that is needed to see that a change meets no learning."""

    paths: list[str]  # sorted: those that live learnings touch
    problems: tuple[Problem, ...]
    live: int


class Lore:
    def __init__(
        self,
        snapshot: Snapshot,
        settings: Settings,
        settings_problems: Iterable[Problem],
        load_rows: Callable[[], Rows],
        summary: Summary | None = None,
        earlier: "Lore | None" = None,
    ) -> None:
        self.earlier = earlier  # what these are a change to
        self.snapshot = snapshot
        self.settings = settings
        self.settings_problems = tuple(settings_problems)
        self._load_rows = load_rows
        if summary:
            self.summary = summary

    @cached_property
    def rows(self) -> Rows:
        return self._load_rows()

    @cached_property
    def summary(self) -> Summary:
        from lorehooks.learnings.conflicts import conflicts

        live = self.live_files()
        faults = [Problem(*fault) for row in self.rows.values() for fault in row[PROBLEMS]]
        paths = sorted({path for file in live for path in self.rows[file][PATHS]})
        return Summary(paths, tuple(sorted([*faults, *conflicts(self)])), len(live))

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.settings_problems + self.summary.problems

    @cached_property
    def files_by_id(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file, row in self.rows.items():
            if row[ID]:
                files.setdefault(row[ID], []).append(file)
        return files

    @cached_property
    def successor_files(self) -> dict[str, list[str]]:
        """For each id that is replaced, the files that replace it."""
        files: dict[str, list[str]] = {}
        for file, row in self.rows.items():
            if row[REPLACES] and row[REPLACES] != row[ID]:
                files.setdefault(row[REPLACES], []).append(file)
        return files

    def at(self, file: str) -> Learning:
        return unpack(self.rows[file][PACKED])

    def all(self) -> list[Learning]:
        return [self.at(file) for file in sorted(self.rows) if self.rows[file][ID]]

    def live_files(self) -> list[str]:
        return sorted(file for file in self.rows if self.is_live(file))

    def live(self) -> list[Learning]:
        return [self.at(file) for file in self.live_files()]

    def is_live(self, file: str) -> bool:
        row = self.rows.get(file)
        return row is not None and row[ACTIVE] and row[ID] not in self.successor_files

    def get(self, id: str, file: str = "") -> Learning | None:
        """The learning with this id. Should several share it, `file` says which is meant."""
        if file in self.rows and self.rows[file][ID] == id:
            return self.at(file)
        files = self.files_by_id.get(id)
        return self.at(min(files)) if files else None

    def successors(self, id: str) -> list[Learning]:
        return [self.at(file) for file in sorted(self.successor_files.get(id, ()))]

    def descendants(self, id: str) -> list[Learning]:
        """Its successors, theirs, and so on, nearest first."""
        found, seen = self.successors(id), {id}
        for learning in found:
            if learning.id not in seen:
                seen.add(learning.id)
                found += [later for later in self.successors(learning.id) if later.id not in seen]
        return found

    def predecessors(self, learning: Learning) -> list[Learning]:
        """What it replaces, what that replaced, and so on, nearest first."""
        found, seen = [], {learning.id}
        while (earlier := self.get(learning.replaces)) and earlier.id not in seen:
            found.append(earlier)
            seen.add(earlier.id)
            learning = earlier
        return found

    def touched_paths(self, exact: Iterable[str], under: Iterable[str] = ()) -> set[str]:
        """Of the paths that live learnings touch, those in `exact` and those below any of `under`."""
        return {path for path in exact if self._from(path, 1) == [path]} | {
            path for folder in under for path in self._below(folder)
        }

    def _from(self, path: str, count: int) -> list[str]:
        at = bisect_left(self.summary.paths, path)
        return self.summary.paths[at : at + count]

    def _below(self, folder: str) -> Iterator[str]:
        paths = self.summary.paths
        yield from paths[bisect_left(paths, folder + "/") : bisect_left(paths, folder + "0")]  # "0" follows "/"

    def touching(self, paths: set[str]) -> list[Learning]:
        """The live learnings that touch any of these paths."""
        if not paths:
            return []
        files = (file for file, row in self.rows.items() if not paths.isdisjoint(row[PATHS]))
        return [self.at(file) for file in sorted(files) if self.is_live(file)]

    def content(self, learning: Learning) -> bytes:
        oid = self.rows[learning.file][OID]
        return (self.snapshot.repo.read(oid) if oid else self.snapshot.read(learning.file)) or b""

    def body(self, learning: Learning) -> str:
        from lorehooks.learnings.document import body_of

        return body_of(self.content(learning))
