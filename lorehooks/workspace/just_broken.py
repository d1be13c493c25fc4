"""The mentions that the working tree has broken since HEAD, cheaply enough to ask after an agent's every edit."""

from collections.abc import Sequence

from lorehooks.base.model import BrokenMention
from lorehooks.evidence.documents.catalog import catalog
from lorehooks.evidence.documents.suspects import suspects
from lorehooks.workspace.audit import Workspace


def just_broken(workspace: Workspace, paths: Sequence[str] = ()) -> list[BrokenMention]:
    """By changes on or under these paths; with none, by any change. Nothing is parsed unless one could break some."""
    documents = catalog(workspace.head, workspace.lore.settings)
    if not documents:
        return []
    changes = workspace.tree.changes(paths) if paths else workspace.uncommitted.changes
    found = suspects(documents, workspace.head, workspace.tree, changes)
    if not found.documents:
        return []
    from lorehooks.evidence.documents.breaks import broken_mentions

    # The code may have gone to any other path.
    return broken_mentions(workspace.uncommitted, found)
