"""Writing and staging new learnings: all of them, or none."""

import contextlib
import itertools
import os
from collections.abc import Sequence

from lorehooks.atomic import write_atomically
from lorehooks.audit import Workspace
from lorehooks.errors import LoreError
from lorehooks.git.staging import is_ignored, stage_files
from lorehooks.learnings.parse import parse_learning
from lorehooks.learnings.rows import MAX_BYTES
from lorehooks.learnings.write import file_name, learning_text
from lorehooks.model import Learning
from lorehooks.notes.compose import Page


def save(workspace: Workspace, pages: Sequence[Page]) -> list[Learning]:
    repo, folder = workspace.repo, _folder(workspace)
    saved: list[Learning] = []
    try:
        for learning, sections in pages:
            files = (f"{folder}/{file_name(learning, attempt)}" for attempt in itertools.count(1))
            file = next(f for f in files if f not in workspace.lore.rows and not os.path.lexists(repo.path(f)))
            if not saved and is_ignored(repo, file):
                raise LoreError(f"git ignores {folder}/", "learnings are committed, so take it out of .gitignore")
            data = learning_text(learning, sections).encode()
            _check_readable(file, data)
            write_atomically(repo.path(file), data)
            saved.append(learning._replace(file=file))
        stage_files(repo, [learning.file for learning in saved])
    except BaseException:
        for learning in saved:
            with contextlib.suppress(OSError):
                os.unlink(repo.path(learning.file))
        raise
    return saved


def _folder(workspace: Workspace) -> str:
    """The first learnings folder that exists, so a repository with only Trail's keeps using it."""
    folders = workspace.lore.settings.folders
    exists = (f for f in folders if os.path.isdir(workspace.repo.path(f)) or workspace.tree.entry(f))
    folder = next(exists, folders[0])
    if os.path.realpath(workspace.repo.path(folder)) != os.path.normpath(
        f"{os.path.realpath(workspace.repo.root)}/{folder}"
    ):
        raise LoreError(f"{folder} is behind a symlink, where the gate would not read it", "make it a plain folder")
    return folder


def _check_readable(file: str, data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise LoreError(f"this learning would be over {MAX_BYTES // 1024} KiB", "shorten it, or split it")
    for problem in parse_learning(file, data)[1]:
        cause, _, remedy = problem.message.partition("; ")
        raise LoreError(f"this learning cannot be saved: {cause}", remedy)
