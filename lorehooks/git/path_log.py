"""The recent history of every path, from one run of git. Walking once for each of hundreds would take minutes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from lorehooks.base.model import Revision
from lorehooks.git.refs import shallow_commits
from lorehooks.git.repo import Repo, decode_path
from lorehooks.git.snapshot import ancestors

MAX_COMMITS = 5000

_PLAIN = ("--no-renames", "--no-color", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-relative")
_FORMAT = "--format=%x01%H%x02%P%x02%aN%x02%aE%x02%as%x02%s"


class PathLog:
    """The commits behind `tip`. Where some are not read, `left_out` says so in one line."""

    def __init__(self, repo: Repo, tip: str) -> None:
        self._repo = repo
        recent = repo.run("rev-list", f"-{MAX_COMMITS + 1}", tip, "--").decode().split()
        self._ages = {oid: age for age, oid in enumerate(recent[:MAX_COMMITS])}
        self.oldest = recent[:MAX_COMMITS][-1]
        self.edges = {self.oldest, *shallow_commits(repo)}  # where reading stops
        self.left_out = ""
        if shallow_commits(repo):
            self.left_out = "This clone is shallow, so older history is left out; `git fetch --unshallow` adds it."
        elif recent[MAX_COMMITS:]:
            self.left_out = f"Only the latest {MAX_COMMITS:,} commits were read; older history is left out."

    def is_at_or_before(self, one: str, other: str) -> bool:
        return self._ages.get(one, MAX_COMMITS) >= self._ages.get(other, MAX_COMMITS)

    def _log(self, lines: Iterable[str], *options: str) -> str:
        stdin = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
        arguments = ("-c", "log.follow=false", "log", "--stdin", "--no-walk=unsorted", "--root", *_PLAIN, *options)
        return decode_path(self._repo.run(*arguments, stdin=stdin))

    @cached_property
    def _entries(self) -> list[tuple[Revision, dict[str, str]]]:
        """Each commit, newest first, with git's letter for what it did to each file."""
        entries = []
        for record in ("\0" + self._log(self._ages, _FORMAT, "-z", "--name-status")).split("\0\x01")[1:]:
            header, *fields = record.split("\0")
            oid, parents, author, email, date, subject = header.split("\x02", 5)
            letters = dict(zip(fields[1::2], map(str.strip, fields[::2]), strict=False))
            entries.append((Revision(oid, tuple(parents.split()), author, email, date, subject), letters))
        return entries

    @cached_property
    def deletions(self) -> dict[str, Revision]:
        """For each file, and each folder above one, the latest commit that deleted it or from it. Newest first."""
        found: dict[str, Revision] = {}
        for revision, letters in self._entries:
            for path in (path for path, letter in letters.items() if letter == "D"):
                for each in (path, *ancestors(path)):
                    found.setdefault(each, revision)
        return found

    def changing(self, paths: Sequence[str]) -> Iterator[Revision]:
        """The commits, newest first, that change one of these files or delete from one of these folders."""
        folders = tuple(f"{path}/" for path in paths if path in self.deletions)
        for revision, letters in self._entries:
            deleted = (path for path, letter in letters.items() if letter == "D")
            if not letters.keys().isdisjoint(paths) or (folders and any(p.startswith(folders) for p in deleted)):
                yield revision

    def additions(self, files: Sequence[str]) -> list[tuple[str, str]]:
        """Each commit that adds lines to these files, newest first, with those lines."""
        wanted = set(files)
        commits = [revision.oid for revision, letters in self._entries if not wanted.isdisjoint(letters)]
        if not commits:
            return []
        patches = self._log([*commits, "--", *files], "--format=%x01%H", "-p", "-U0", "--text", "--full-history")
        records = f"\n{patches}".split("\n\x01")[1:]
        return [(record.partition("\n")[0], "\n".join(re.findall(r"(?m)^\+(.*)", record))) for record in records]
