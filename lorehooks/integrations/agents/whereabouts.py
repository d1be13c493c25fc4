"""Where missing code went, as cheaply as a hook needs it."""

import contextlib
import os
import posixpath
import re
from collections.abc import Sequence

from lorehooks.base.model import Touch, Verdict
from lorehooks.base.touches import leaves_repository, parse_touch
from lorehooks.evidence.probe import Prober
from lorehooks.evidence.trace import Tracer
from lorehooks.git.cache import Cache
from lorehooks.workspace.audit import Workspace
from lorehooks.workspace.locator import Origins

# With an index of this size (some 10,000 files), looking at every file takes longer than all the rest of a hook.
_LARGE_INDEX = 1 << 20
_MOST_TRACED = 5
_MOST_PLACES = 20


class Whereabouts:
    """Walks of history are cached by commit. A large checkout is searched only nearby, and in `hints`."""

    def __init__(self, workspace: Workspace, hints: Sequence[str] = ()) -> None:
        self._workspace = workspace
        self._hints = hints

    def located(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        workspace = self._workspace
        touches = list({verdict.touch.target: verdict.touch for verdict in verdicts}.values())[:_MOST_TRACED]
        committed = Prober(workspace.head)
        recent = [touch for touch in touches if committed.probe(touch).status == "holds"]
        places = self._in_history([touch for touch in touches if touch not in recent]) | self._on_disk(recent)
        return [v._replace(fate=v.fate._replace(to=places.get(v.touch.written))) for v in verdicts]

    def _in_history(self, touches: list[Touch]) -> dict[str, str | None]:
        repo, prober = self._workspace.repo, self._workspace.prober
        if not (touches and repo.head):
            return {}
        cache = Cache(repo.common_dir, "origins")
        places: dict[str, str | None] = cache.get(repo.head) or {}
        known = {t for t, to in places.items() if not to or prober.probe(parse_touch(to)).status == "holds"}
        origins = Origins(self._workspace)
        if traced := {touch.written: origins.of(touch).to for touch in touches if touch.written not in known}:
            cache.put(repo.head, places | traced)
        return places | traced

    def _on_disk(self, touches: list[Touch]) -> dict[str, str | None]:
        if not touches:
            return {}
        workspace = self._workspace
        index = os.path.join(workspace.repo.git_dir, "index")
        if os.path.exists(index) and os.path.getsize(index) > _LARGE_INDEX:
            paths = [touch.path for touch in touches]
            near = [*paths, *self._hints[:_MOST_PLACES], *_newest_beside(workspace.repo.root, paths)]
            tracer = Tracer(workspace.head, workspace.tree, workspace.tree.changes(near))
        else:
            tracer = workspace.uncommitted
        return {touch.written: fate.to for touch in touches if (fate := tracer.trace(touch))}


def _newest_beside(root: str, paths: list[str]) -> list[str]:
    """The files last written in the same folders as these."""
    written: dict[str, float] = {}
    for folder in set(map(posixpath.dirname, paths)):
        with contextlib.suppress(OSError), os.scandir(os.path.join(root, folder)) as entries:
            written |= {posixpath.join(folder, e.name): e.stat().st_ctime for e in entries if e.is_file()}
    return sorted(written, key=lambda path: -written[path])[:_MOST_PLACES]


def paths_in_command(workspace: Workspace, command: str) -> list[str]:
    """The files and folders that a shell command names, such as where `mv` put something."""
    repo = workspace.repo
    words = (
        word.replace("\\", "/").removeprefix(repo.root + "/") for word in re.findall(r"[^\s'\";&|<>()\0]+", command)
    )
    paths = (posixpath.normpath(start + word) for word in words for start in (repo.prefix, ""))
    inside = (path for path in dict.fromkeys(paths) if path != "." and not leaves_repository(path))
    return [path for path in inside if os.path.lexists(repo.path(path))]
