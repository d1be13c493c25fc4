"""Opening the job's checkout. In a container it belongs to another user, and git distrusts it."""

import os
from pathlib import Path

import pygit2

from lorehooks.base.errors import LoreError
from lorehooks.git.repo import Repo


def open_checkout(workspace: str | None) -> Repo:
    """A repository within `workspace` is trusted whoever owns it, by this process alone."""
    named = {}
    if workspace and "GIT_DIR" not in os.environ and (root := _root_within(Path(workspace).resolve())):
        # Git checks the owner only of a repository that it has to search for. `safe.directory` would not do,
        # as git before 2.38 takes it only from files that the job's other steps read too.
        named = {"GIT_DIR": str(root / ".git"), "GIT_WORK_TREE": str(root)}
        pygit2.option(pygit2.enums.Option.SET_OWNER_VALIDATION, False)  # it opens no other repository
    try:
        return Repo(env=named)
    except LoreError as error:
        remedy = "check the repository out first; on GitHub, with actions/checkout, in the `working-directory`"
        if "safe.directory" in error.cause:
            remedy = "check the repository out within the job's workspace, or run the command that git gives"
        raise LoreError(error.cause, remedy) from error


def _root_within(workspace: Path) -> Path | None:
    here = Path.cwd().resolve()
    folders = [folder for folder in (here, *here.parents) if folder.is_relative_to(workspace)]
    return next((folder for folder in folders if (folder / ".git").exists()), None)
