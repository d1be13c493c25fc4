"""Which of the learnings folders a new learning goes in."""

import os
import posixpath
from collections.abc import Sequence

from lorehooks.base.model import Learning, Touch
from lorehooks.workspace.audit import Workspace


def folder_for(workspace: Workspace, learning: Learning, predecessor: Learning | None = None) -> str:
    """Its predecessor's, else the nearest to its touches, else the first that exists, which may be Trail's."""
    folders = workspace.lore.settings.folders
    if predecessor and posixpath.dirname(predecessor.file) in folders:
        return posixpath.dirname(predecessor.file)

    def is_in_use(folder: str) -> bool:
        return os.path.isdir(workspace.repo.path(folder)) or workspace.tree.entry(folder) is not None

    nearness = {folder: _nearness(folder, learning.touches) for folder in folders}
    candidates = [folder for folder in folders if nearness[folder][1] or is_in_use(folder)]
    return max(candidates, key=nearness.__getitem__, default=folders[0])


def _nearness(folder: str, touches: Sequence[Touch]) -> tuple[int, int]:
    """How many of the touches are in the part of the repository that the folder serves, and how deep that part is."""
    part = _part_served(folder)
    inside = sum(touch.path.split("/")[: len(part)] == part for touch in touches)
    return inside, len(part) if inside else 0


def _part_served(folder: str) -> list[str]:
    """`apps/web` for `apps/web/learnings`, `apps/web/docs/learnings` and `apps/web/.lore/learnings`."""
    part = folder.split("/")[:-1]
    while part and (part[-1].startswith(".") or part[-1] in ("doc", "docs")):
        part.pop()
    return part
