"""The learnings that an agent is told at each event. They are worded as facts: orders can trip injection defences."""

import os

from lorehooks.base.errors import LoreError
from lorehooks.base.model import Touch
from lorehooks.base.text import composed
from lorehooks.git.repo import Repo
from lorehooks.git.snapshot import ancestors
from lorehooks.integrations.agents.checkout import Checkout
from lorehooks.integrations.agents.conversation import Conversation
from lorehooks.integrations.agents.delivery import Delivery
from lorehooks.integrations.agents.event import AgentEvent

_MOST_FOR_A_PROMPT = 3


def advice(event: AgentEvent, room: int) -> str:
    # A file is judged in its own checkout, which need not be the one that the agent is in.
    folder = path = os.path.realpath(event.path or event.folder)
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)  # also where the agent has just deleted it
    try:
        repo = Repo(folder)
    except LoreError:
        return ""
    with repo:
        workspace = Checkout(repo)
        if event.kind == "other" or not workspace.lore.summary.live:
            return ""
        conversation = Conversation(repo.git_dir, event)
        if event.is_fresh:
            conversation.restart()
        with Delivery(workspace, conversation, room) as delivery:
            if event.kind == "start":
                return delivery.overview()
            if event.kind == "shell":
                return delivery.removals(None, event.text)
            if event.kind == "prompt":
                return _on_prompt(workspace, delivery, event.text)
            path = composed(repo.prefix + os.path.relpath(path, folder).replace(os.sep, "/"))
            return _on_file(workspace, delivery, path, is_edit=event.kind == "edit")


def _on_prompt(workspace: Checkout, delivery: Delivery, prompt: str) -> str:
    from lorehooks.search.ask import strong_matches  # no other event needs the search index

    matches = strong_matches(workspace.lore, prompt, _MOST_FOR_A_PROMPT)
    return delivery.learnings("This team's learnings that may bear on the prompt:", matches, "lorehooks ask WORDS")


def _on_file(workspace: Checkout, delivery: Delivery, path: str, *, is_edit: bool) -> str:
    if not workspace.lore.touched_paths([path, *ancestors(path), "."]):
        return ""
    touched = workspace.lore.touched_paths([path])
    if is_edit:
        workspace.tree.expect(list(touched))
    from lorehooks.search.recall import learnings_on  # most files have no learning, and stop above

    removed = delivery.removals(touched) if is_edit else ""
    return "\n\n".join(filter(None, (removed, delivery.learnings_on(path, learnings_on(workspace, Touch(path, path))))))
