"""One snapshot's learnings: the paths that they touch, and their problems."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from lorehooks.base.globs import fixed_folder, is_glob, matching
from lorehooks.base.model import Learning, Problem
from lorehooks.base.settings import Settings
from lorehooks.git.snapshot import Snapshot
from lorehooks.learnings.chains import Chains
from lorehooks.learnings.rows import PATHS, PROBLEMS, QUOTED, Rows


class Summary(NamedTuple):
    """All that is needed to see that a change meets no learning."""

    paths: list[str]  # sorted: those that live learnings touch
    problems: tuple[Problem, ...]
    live: int
    globs: list[str] | None = None  # those among `paths`, if they are known
    quoted: list[str] | None = None  # likewise, those that carry a quote


class Lore(Chains):
    def __init__(
        self,
        snapshot: Snapshot,
        settings: Settings,
        settings_problems: Iterable[Problem],
        load_rows: Callable[[], Rows],
        summary: Summary | None = None,
        earlier: Chains | None = None,
    ) -> None:
        super().__init__(snapshot, load_rows, earlier)
        self.settings = settings
        self.settings_problems = tuple(settings_problems)
        if summary:
            self.summary = summary

    @cached_property
    def summary(self) -> Summary:
        from lorehooks.learnings.conflicts import conflicts  # a hook nearly always has its summary from the cache

        live = self.live_files()
        faults = [Problem(*fault) for row in self.rows.values() for fault in row[PROBLEMS]]
        paths = sorted({path for file in live for path in self.rows[file][PATHS]})
        quoted = sorted({path for file in live for path in self.rows[file][QUOTED]})
        problems = tuple(sorted([*faults, *conflicts(self)]))
        return Summary(paths, problems, len(live), list(filter(is_glob, paths)), quoted)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.settings_problems + self.summary.problems

    def touched_paths(self, exact: Iterable[str], under: Iterable[str] = ()) -> set[str]:
        """Of the paths that live learnings touch: those in `exact`, globs that match one, and those below `under`."""
        paths = sorted(exact)
        found = {path for path in paths if self._from(path, 1) == [path]}
        for glob in self.globs if paths else ():
            if (near := _below(paths, fixed_folder(glob))) and any(matching(glob, near)):
                found.add(glob)
        return found.union(*(_below(self.summary.paths, folder) for folder in under))

    @cached_property
    def globs(self) -> list[str]:
        known = self.summary.globs
        return list(filter(is_glob, self.summary.paths)) if known is None else known

    @property
    def quoted(self) -> list[str]:
        """The touched paths that may carry a quote."""
        return self.summary.paths if self.summary.quoted is None else self.summary.quoted

    def _from(self, path: str, count: int) -> list[str]:
        at = bisect_left(self.summary.paths, path)
        return self.summary.paths[at : at + count]

    def touching(self, paths: set[str]) -> list[Learning]:
        """The live learnings that touch any of these paths."""
        if not paths:
            return []
        files = (file for file, row in self.rows.items() if not paths.isdisjoint(row[PATHS]))
        return [self.at(file) for file in sorted(files) if self.is_live(file)]


def _below(paths: list[str], folder: str) -> list[str]:
    """`paths` is sorted, and "0" follows "/"."""
    return paths[bisect_left(paths, folder + "/") : bisect_left(paths, folder + "0")] if folder else paths
