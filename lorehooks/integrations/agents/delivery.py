"""Send each learning once per conversation, within the hook's size limit."""

import shlex
from collections.abc import Collection, Sequence
from functools import cached_property

from lorehooks.base.model import Learning
from lorehooks.base.text import counted, size
from lorehooks.integrations.agents.conversation import Conversation
from lorehooks.integrations.agents.nearby import nearby
from lorehooks.integrations.agents.watch import Watch
from lorehooks.workspace.audit import Workspace

_MOST_LISTED = 30
_MOST_TRACED = 5
_LEAST_ROOM = 1500
_STANDING = "git grep -il '^standing: *true'"
_REMOVED = (
    "Code that this team's learnings name is no longer in the working tree. The gate refuses a commit that removes it "
    "until each learning has a successor that says what is true now, or is retired (`--retire REASON`). "
    "Where the code only moved, `lorehooks fix` re-points the learning."
)


class Delivery:
    """Use it in a `with` block, which saves what was seen on disk for the next hook."""

    def __init__(self, workspace: Workspace, conversation: Conversation, room: int) -> None:
        self._workspace = workspace
        self._conversation = conversation
        self._room = room

    @cached_property
    def _watch(self) -> Watch:
        return Watch(self._workspace)

    def __enter__(self) -> "Delivery":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if "_watch" in vars(self) and not failure:
            self._watch.save()

    def overview(self) -> str:
        """The standing learnings, and how many of all may be stale."""
        # What is already gone is counted here, and is not this conversation's doing.
        self._conversation.claim(map(str, self._watch.lost().items()))
        live = self._workspace.lore.live()
        stale, is_complete = self._watch.stale(live, in_time=True)
        text = f"This repository has {counted(len(live), 'learning')}; `lorehooks ask WORDS` searches them."
        if stale:
            count = ("" if is_complete else "At least ") + counted(len(stale), "learning")
            text += f" {count} may be stale; `lorehooks status` lists them."
        self._room -= len(text) + 2
        standing = sorted((each for each in live if each.standing), key=lambda each: each.date, reverse=True)
        heading = "This team's standing learnings, which apply to all work here:"
        return "\n\n".join(filter(None, (text, self.learnings(heading, standing, _STANDING))))

    def removals(self, paths: Collection[str] | None, command: str = "") -> str:
        """The learnings whose code has gone from these paths, or from any."""
        losses = {str(loss): loss[0] for loss in self._watch.lost(paths).items()}
        if not (targets := {losses[key] for key in self._conversation.claim(losses)}):
            return ""
        learnings = self._workspace.lore.touching({path for path, _ in targets})
        hit = [each for each in learnings if any(touch.target in targets for touch in each.touches)]
        text, shown = self._text(_REMOVED, hit, "lorehooks status", command)
        self._conversation.claim(each.file for each in shown)
        return text

    def learnings_on(self, path: str, learnings: Sequence[Learning]) -> str:
        return self.learnings(f"This team's learnings on {path}:", learnings, f"lorehooks why {shlex.quote(path)}")

    def learnings(self, heading: str, learnings: Sequence[Learning], rest: str) -> str:
        """Those that are new to the conversation. Any that do not fit are left for a later event."""
        new = [each for each in learnings if not self._conversation.knows(each.file)]
        room = self._room
        text, shown = self._text(heading, new, rest)
        ours = self._conversation.claim(each.file for each in shown)
        if len(ours) < len(shown):  # a parallel hook has told the others
            self._room = room
            text, _ = self._text(heading, [each for each in shown if each.file in ours], rest)
        return text

    def _text(
        self, heading: str, learnings: Sequence[Learning], rest: str, command: str = ""
    ) -> tuple[str, Sequence[Learning]]:
        if not learnings or self._room < _LEAST_ROOM:
            return "", []
        # Most events have nothing to show, and stop above.
        from lorehooks.integrations.agents.formatting import fitted
        from lorehooks.search.recall import Recalled, recalled

        workspace, listed = self._workspace, learnings[:_MOST_LISTED]
        marked = {}
        if stale := self._watch.stale(listed)[0]:
            from lorehooks.workspace.locator import Locator

            paths = [verdict.touch.path for verdict in workspace.unheld(stale)]
            locator = Locator(workspace, nearby(workspace, paths, command), _MOST_TRACED)
            marked = {item.learning: item for item in recalled(workspace, stale, locator)}
        items = [marked.get(each) or Recalled(each, workspace.lore.body(each), ()) for each in listed]
        text, count = fitted(heading, items, self._room, rest, len(learnings) - len(listed))
        self._room -= size(text) + 2
        return text, listed[:count]
