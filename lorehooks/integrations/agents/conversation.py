"""What one conversation has been told, so that nothing is said twice."""

import contextlib
import os
import time
import zlib
from collections.abc import Iterable

from lorehooks.integrations.agents.event import AgentEvent

_KEPT_SECONDS = 30 * 86400  # as long as Claude Code keeps a conversation


class Conversation:
    """A subagent has its own context, so it is a conversation of its own. With no id, nothing is remembered."""

    def __init__(self, git_dir: str, event: AgentEvent) -> None:
        self._folder = os.path.join(git_dir, "lorehooks", "conversations")
        identity = f"{event.session}-{event.subagent}"
        name = "".join(c for c in identity if c.isascii() and c.isalnum())[:80]
        checksum = zlib.crc32(ascii(identity).encode())
        self._file = os.path.join(self._folder, f"{name}-{checksum:08x}") if event.session else None
        self._claims = self._read()

    def knows(self, key: str) -> bool:
        return ascii(key) in self._claims

    def claim(self, keys: Iterable[str]) -> set[str]:
        """Record these as told, and return those that are this process's to tell.

        Parallel tool calls run their hooks at once. Each appends, and the first line for a key wins.
        """
        new = {key for key in keys if not self.knows(key)}
        if not new or not self._file:
            return new
        token = os.urandom(4).hex()
        with contextlib.suppress(OSError):
            os.makedirs(self._folder, exist_ok=True)
            with open(self._file, "ab", buffering=0) as file:
                file.write("".join(f"{token} {key!a}\n" for key in new).encode())
        self._claims = self._read()
        return {key for key in new if self._claims.get(ascii(key), token) == token}

    def restart(self) -> None:
        """Forget what was told, as the agent has. Conversations that have expired go too."""
        self._claims = {}
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(self._folder)):
                if entry.path == self._file or entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(entry.path)

    def _read(self) -> dict[str, str]:
        if not self._file:
            return {}
        try:
            with open(self._file, "rb") as file:
                lines = file.read().decode(errors="replace").splitlines()
        except OSError:
            return {}
        return {key: token for token, _, key in (line.partition(" ") for line in reversed(lines))}
