"""What a coding agent reports and what it is answered, in no agent's own format."""

from typing import Literal, NamedTuple


class AgentEvent(NamedTuple):
    kind: Literal["start", "prompt", "read", "edit", "shell", "stop", "other"]
    folder: str  # where the agent is working now
    project: str = ""  # where it was started
    session: str = ""
    subagent: str = ""
    text: str = ""  # the prompt, or the shell command
    path: str = ""  # of the file that was read or edited
    is_fresh: bool = False  # a start at which the agent remembers nothing
    is_continuing: bool = False  # a stop that follows a refused one


class Reply(NamedTuple):
    context: str = ""  # for the model
    refusal: str = ""  # why the agent may not stop yet
    notice: str = ""  # for the user
