"""The two ways in which lorehooks changes the index. The hook itself never does."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from lorehooks.git.repo import Repo, split_paths


def is_ignored(repo: Repo, path: str) -> bool:
    # check-ignore rejects literal pathspecs; `./` keeps a leading colon from reading as magic.
    return repo.ask("check-ignore", "--", f"./{path}", env={"GIT_LITERAL_PATHSPECS": "0"}) is not None


def stage_files(repo: Repo, paths: Sequence[str]) -> None:
    # Unlike `git add`, this also takes a path outside a sparse checkout's cone.
    repo.run("update-index", "--add", "--", *paths)


def stage_contents(repo: Repo, contents: Mapping[str, bytes]) -> None:
    """Replace the staged content of tracked files, whatever is on disk."""

    folders = {path.rpartition("/")[0] for path in contents}
    listing = (record.split("\t", 1) for record in split_paths(repo.run("ls-files", "-z", "-t", "-s", "--", *folders)))
    staged = {path: fields.split(" ") for fields, path in listing}
    with tempfile.TemporaryDirectory() as scratch:
        copies = [Path(scratch, str(number)) for number in range(len(contents))]
        for copy, content in zip(copies, contents.values(), strict=True):
            copy.write_bytes(content)
        names = b"".join(bytes(copy) + b"\n" for copy in copies)
        oids = repo.run("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=names).decode().split()
    records = [f"{staged[path][1]} {oid}\t{path}" for path, oid in zip(contents, oids, strict=True)]
    repo.run("update-index", "-z", "--index-info", stdin=_nul_separated(records))
    if omitted := [path for path in contents if staged[path][0] == "S"]:
        repo.run("update-index", "-z", "--skip-worktree", "--stdin", stdin=_nul_separated(omitted))
    # The new entries have no `stat`, and until they do, `git merge --abort` takes the files for edited.
    repo.ask("update-index", "-q", "--refresh")


def _nul_separated(items: Sequence[str]) -> bytes:
    return "".join(f"{item}\0" for item in items).encode("utf-8", "surrogateescape")
