"""Reading and locking the files that several agents write at once."""

import contextlib
import os
from collections.abc import Iterator

from lorehooks.errors import LoreError

_WAIT_SECONDS = 30


def read_if_there(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise LoreError(f"cannot read {path}: {error.strerror}", "make it a file that you can read") from error


@contextlib.contextmanager
def locked(lock_file: str) -> Iterator[None]:
    import filelock  # slow to import, and readers never need it

    os.makedirs(os.path.dirname(lock_file), exist_ok=True)
    try:
        with filelock.FileLock(lock_file, timeout=_WAIT_SECONDS):
            yield
    except filelock.Timeout as error:
        raise LoreError(
            f"another process has held {lock_file} for {_WAIT_SECONDS} seconds", "try again when it has ended"
        ) from error
