"""The two ways in which lorehooks changes the index. The hook itself never does."""

import contextlib
import os
import time
from collections.abc import Iterable, Mapping, Sequence

from lorehooks.base.errors import LoreError
from lorehooks.base.transaction import Transaction, locked, sheltered_children
from lorehooks.git.repo import Repo, split_paths

_INDEX_WAIT_SECONDS = 5
_RETRY_SECONDS = 0.1


def sole_writer(repo: Repo) -> contextlib.AbstractContextManager[None]:
    """Held from reading a checkout's learnings to staging the edits, so that runs take turns."""
    return locked(os.path.join(repo.git_dir, "LOREHOOKS_WRITER"))


def is_ignored(repo: Repo, path: str) -> bool:
    # check-ignore rejects literal pathspecs; `./` keeps a leading colon from reading as magic.
    return repo.ask("check-ignore", "--", f"./{path}", env={"GIT_LITERAL_PATHSPECS": "0"}) is not None


def as_checked_out(repo: Repo, path: str, data: bytes) -> bytes:
    """New content with the line ends and encoding that git would give it on disk; `core.safecrlf` takes no other."""
    oid = repo.run("hash-object", "-w", "--no-filters", "--stdin", stdin=data).decode().strip()
    return repo.run("cat-file", "--filters", f"--path={path}", oid)


def all_as_checked_out(repo: Repo, contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """The same for new files of one kind. Where git only picks a folder's line ends, it is asked once."""
    line_ends: dict[str, bytes] = {}
    converted = {}
    for path, data in contents.items():
        folder = os.path.dirname(path)
        if folder in line_ends:
            converted[path] = data.replace(b"\n", line_ends[folder])
            continue
        converted[path] = as_checked_out(repo, path, data)
        for end in (b"\n", b"\r\n"):
            if converted[path] == data.replace(b"\n", end):
                line_ends[folder] = end
    return converted


def stage_files(repo: Repo, paths: Sequence[str], transaction: Transaction) -> None:
    # Unlike `git add`, this also takes a path outside a sparse checkout's cone.
    _update_index(repo, ["--add", "-z", "--stdin"], paths, transaction)


def stage_contents(repo: Repo, contents: Mapping[str, bytes], transaction: Transaction) -> None:
    """Replace the staged content of tracked files, whatever is on disk."""
    places = {path.rpartition("/")[0] or path for path in contents}
    listing = (record.split("\t", 1) for record in split_paths(repo.run("ls-files", "-z", "-t", "-s", "--", *places)))
    staged = {path: fields.split(" ") for fields, path in listing}
    oids = _store_blobs(repo, contents.values())
    # All in one command, so that the index takes every edit or none.
    records, omitted_entries, omitted = [], [], []
    for path, oid in zip(contents, oids, strict=True):
        tag, mode = staged[path][:2]
        if tag == "S":  # outside a sparse checkout, where it must stay
            omitted_entries += ["--cacheinfo", f"{mode},{oid},{path}"]
            omitted.append(f"./{path}")
        else:
            records.append(f"{mode} {oid}\t{path}")
    marks = ["--skip-worktree", *omitted] if omitted else []
    _update_index(repo, [*omitted_entries, *marks, "-z", "--index-info"], records, transaction)
    # The new entries have no `stat`, and until they do, `git merge --abort` takes the files for edited.
    with sheltered_children():
        repo.ask("update-index", "-q", "--refresh")


def _store_blobs(repo: Repo, contents: Iterable[bytes]) -> list[str]:
    """Their ids. Many go into one pack, which is far quicker than a file for each."""
    commands = (b"blob\nmark :1\ndata %d\n%s\nget-mark :1\n" % (len(content), content) for content in contents)
    return repo.run("fast-import", "--quiet", "--depth=0", stdin=b"".join(commands)).decode().split()


def _update_index(repo: Repo, options: Sequence[str], records: Sequence[str], transaction: Transaction) -> None:
    """Editors and other git commands hold `index.lock` for a moment, and git does not wait for it."""
    stdin = "".join(f"{record}\0" for record in records).encode("utf-8", "surrogateescape")
    deadline = time.monotonic() + _INDEX_WAIT_SECONDS
    while True:
        transaction.stop_if_asked()
        try:
            with sheltered_children():
                repo.run("update-index", *options, stdin=stdin)
            return
        except LoreError as error:
            if ".lock" not in error.cause:  # the file's name is the same in every language
                raise
            if time.monotonic() > deadline:
                remedy = "nothing was changed, so try again when the other git command has ended"
                raise LoreError(error.cause, remedy) from error
        time.sleep(_RETRY_SECONDS)
