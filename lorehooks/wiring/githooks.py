"""Plain git hooks, for a repository that does not use pre-commit."""

import os
import re
import shlex
import sys
from pathlib import Path

from lorehooks.atomic import write_atomically
from lorehooks.errors import LoreError
from lorehooks.git.repo import Repo, decode_path
from lorehooks.templating import render

_HOOKS = ("pre-commit", "pre-merge-commit")
_RUNS_THE_CHECK = re.compile(rb"^[^#\n]*lorehooks check", re.MULTILINE)


def wire_git_hooks(repo: Repo) -> list[str]:
    """Returns what to tell the user. If either hook is someone else's, neither is written."""
    folder = Path(repo.root, decode_path(repo.run("rev-parse", "--git-path", "hooks")).rstrip("\n"))
    paths = [folder / name for name in _HOOKS]
    missing = [path for path in paths if not os.path.lexists(path)]
    for path in paths:
        if path in missing:
            continue
        if not (path.is_file() and _RUNS_THE_CHECK.search(path.read_bytes())):
            raise LoreError(
                f"{path} is someone else's hook, so nothing was written",
                "add the line `lorehooks check || exit` to it and run this again; for pre-commit, run `lorehooks init`",
            )
        if not os.access(path, os.X_OK):
            raise LoreError(f"git skips {path}, as it is not executable", f"run `chmod +x {shlex.quote(str(path))}`")
    # A hooks folder outside .git is probably shared, so it gets no path of this machine.
    is_private = folder.resolve().is_relative_to(Path(repo.common_dir).resolve())
    script = render("git-hook.sh.j2", python=shlex.quote(Path(sys.executable).as_posix()) if is_private else "")
    for path in missing:
        write_atomically(str(path), os.fsencode(script), mode=0o755)
    return [f"Installed {path}" if path in missing else f"{path} already runs lorehooks" for path in paths]
