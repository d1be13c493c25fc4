"""The changes of one `init`: all are worked out first, and then made together or not at all."""

import contextlib
import os
from pathlib import Path

from lorehooks.base.errors import LoreError
from lorehooks.base.transaction import Transaction
from lorehooks.git.repo import Repo


class Edits:
    def __init__(self) -> None:
        self._writes: list[tuple[Path, bytes, int | None]] = []
        self._removals: list[Path] = []

    def write(self, path: Path, data: bytes, *, mode: int | None = None) -> None:
        self._writes.append((path, data, mode))

    def remove(self, path: Path) -> None:
        """Folders that this leaves empty go too."""
        self._removals.append(path)

    def apply(self) -> None:
        with Transaction() as transaction:
            for path, data, mode in self._writes:
                transaction.write(str(path), data)
                if mode is not None:
                    path.chmod(mode)
            for path in self._removals:
                transaction.write(str(path), path.read_bytes())  # so that a failure brings it back
                path.unlink()
        for path in self._removals:
            with contextlib.suppress(OSError):
                os.removedirs(path.parent)


def inside(repo: Repo, name: str) -> Path:
    path = Path(repo.root, name)
    if not path.resolve().is_relative_to(Path(repo.root).resolve()):
        cause = f"{name} leads out of the repository by a symlink, so nothing was changed"
        raise LoreError(cause, "make it a plain file in a plain folder, as it is to be committed")
    return path
