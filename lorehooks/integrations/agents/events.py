"""What an agent is told at each Claude Code event. It is worded as facts: orders can trip injection defences."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from lorehooks.base.errors import LoreError
from lorehooks.base.model import Touch
from lorehooks.base.text import composed
from lorehooks.git.repo import Repo
from lorehooks.git.snapshot import ancestors
from lorehooks.integrations.agents.checkout import Checkout
from lorehooks.integrations.agents.conversation import Conversation
from lorehooks.workspace.audit import Workspace

if TYPE_CHECKING:
    from lorehooks.integrations.agents.delivery import Delivery

Event = dict[str, Any]

_MOST_FOR_A_PROMPT = 3


def on_start(event: Event, room: int) -> str:
    with _checkout(_folder(event)) as workspace:
        if not workspace:
            return ""
        conversation = Conversation(workspace.repo.git_dir, event)
        if event.get("source") in ("startup", "clear", "compact"):
            conversation.restart()
        with _delivery(workspace, conversation, room) as delivery:
            return delivery.overview()


def on_prompt(event: Event, room: int) -> str:
    with _checkout(_folder(event)) as workspace:
        if not workspace:
            return ""
        from lorehooks.search.ask import strong_matches

        conversation = Conversation(workspace.repo.git_dir, event)
        matches = strong_matches(workspace.lore, event.get("prompt") or "", _MOST_FOR_A_PROMPT)
        if not (new := [each for each in matches if not conversation.knows(each.file)]):
            return ""
        with _delivery(workspace, conversation, room) as delivery:
            return delivery.learnings("This team's learnings that may bear on the prompt:", new, "lorehooks ask WORDS")


def on_file(event: Event, file: str, room: int, *, is_edit: bool) -> str:
    # The file's own checkout, which need not be the one that the agent is in.
    folder, name = os.path.split(os.path.realpath(file))
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder, name = os.path.dirname(folder), f"{os.path.basename(folder)}/{name}"
    with _checkout(folder) as workspace:
        if not workspace:
            return ""
        path = composed(workspace.repo.prefix + name)
        if not workspace.lore.touched_paths([path, *ancestors(path), "."]):
            return ""
        if is_edit:
            workspace.tree.expect(list(workspace.lore.touched_paths([path])))
        from lorehooks.search.recall import learnings_on

        conversation = Conversation(workspace.repo.git_dir, event)
        learnings = learnings_on(workspace, Touch(path, path))
        if not is_edit and all(conversation.knows(each.file) for each in learnings):
            return ""
        with _delivery(workspace, conversation, room) as delivery:
            removed = delivery.removals(workspace.lore.touched_paths([path])) if is_edit else ""
            return "\n\n".join(filter(None, (removed, delivery.learnings_on(path, learnings))))


def on_shell(event: Event, room: int) -> str:
    with _checkout(_folder(event)) as workspace:
        if not workspace:
            return ""
        with _delivery(workspace, Conversation(workspace.repo.git_dir, event), room) as delivery:
            return delivery.removals(None, (event.get("tool_input") or {}).get("command") or "")


def _folder(event: Event) -> str:
    """`cwd` follows the agent into a worktree, and CLAUDE_PROJECT_DIR does not."""
    folder = os.path.abspath(event.get("cwd") or os.curdir)
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)  # the agent has just deleted it
    return folder


@contextmanager
def _checkout(folder: str) -> Iterator[Workspace | None]:
    """None where there is no repository, or no live learning."""
    try:
        repo = Repo(folder)
    except LoreError:
        yield None
        return
    with repo:
        workspace = Checkout(repo)
        yield workspace if workspace.lore.summary.live else None


@contextmanager
def _delivery(workspace: Workspace, conversation: Conversation, room: int) -> Iterator["Delivery"]:
    from lorehooks.integrations.agents.delivery import Delivery
    from lorehooks.integrations.agents.watch import Watch

    with Watch(workspace) as watch:
        yield Delivery(workspace, watch, conversation, room)
