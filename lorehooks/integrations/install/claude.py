"""Claude Code's project settings: the hooks, the MCP server and /lessons, merged into what is there."""

import json
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lorehooks.base.editable import Editable, read_if_there
from lorehooks.base.errors import LoreError
from lorehooks.base.templating import render
from lorehooks.git.repo import Repo
from lorehooks.git.staging import is_ignored
from lorehooks.integrations.install.edits import Edits, inside
from lorehooks.integrations.install.hooks_folder import read_text
from lorehooks.integrations.install.json_text import json_edited

SETTINGS, SERVERS, LESSONS = ".claude/settings.json", ".mcp.json", ".claude/commands/lessons.md"
# It is committed, so it has no path of this machine, and does nothing for a teammate who lacks lorehooks.
HOOK_COMMAND = "command -v lorehooks >/dev/null 2>&1 || exit 0; lorehooks agent-hook"

_OUR_COMMAND = "lorehooks agent-hook"
_LESSONS_TEMPLATE = "lessons-command.md.j2"
_SERVER = {"command": "lorehooks", "args": ["mcp"]}
_TIMEOUT_SECONDS = 20
_MATCHERS = {
    "SessionStart": "",
    "SubagentStart": "",
    "UserPromptSubmit": "",
    "PostToolUse": "Read|Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell",
    "PostToolUseFailure": "Bash|PowerShell",
    "Stop": "",
}


class _JsonFile:
    """One object of a JSON file, to edit in place. Every other byte is kept."""

    def __init__(self, repo: Repo, name: str, key: str) -> None:
        self.name, self._key, self._path = name, key, inside(repo, name)
        self._file = Editable.of(name, read_if_there(str(self._path)))
        try:
            self._data = json.loads(self._file.text.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise self.unusable(f"is not valid JSON ({error})") from error
        if not isinstance(self._data, dict) or not isinstance(self._data.get(key, {}), dict):
            raise self.unusable(f"must be an object, in which `{key}` is an object")
        self.entries: dict[str, Any] = self._data.get(key, {})
        self._before = json.dumps(self.entries)

    def unusable(self, why: str) -> LoreError:
        return LoreError(f"{self.name} {why}, so nothing was changed", "repair it, then run this again")

    def save(self, edits: Edits) -> bool:
        """Whether there was anything to save. A file with nothing left in it is removed."""
        if json.dumps(self.entries) == self._before:
            return False
        self._data[self._key] = self.entries
        if not self.entries:
            del self._data[self._key]
        if not self._data and not self._path.is_symlink():
            edits.remove(self._path)
            return True
        edits.write(self._path, self._file.encoded(json_edited(self._file.text, self._data, self._file.line_end)))
        return True


def wire_claude(repo: Repo, edits: Edits) -> list[str]:
    """Returns what to tell the user. If either JSON file cannot be read, nothing is written."""
    settings, servers, lessons = _files(repo)
    for event, matcher in _MATCHERS.items():
        groups = settings.entries.setdefault(event, [])
        if not any(_OUR_COMMAND in str(hook.get("command")) for group in groups for hook in group.get("hooks", ())):
            hook = {"type": "command", "command": HOOK_COMMAND, "timeout": _TIMEOUT_SECONDS}
            groups.append(({"matcher": matcher} if matcher else {}) | {"hooks": [hook]})
    servers.entries.setdefault("lorehooks", _SERVER)
    lines = [
        f"Added the hooks to {SETTINGS}" if settings.save(edits) else f"{SETTINGS} already has the hooks",
        f"Added the MCP server to {SERVERS}" if servers.save(edits) else f"{SERVERS} already has a lorehooks server",
    ]
    if lessons.exists():
        lines.append(f"{LESSONS} is already there")
    else:
        edits.write(lessons, render(_LESSONS_TEMPLATE).encode())
        lines.append(f"Added /lessons as {LESSONS}")
    return [
        *lines,
        *_warnings(repo),
        "Commit these, and restart Claude Code. It asks once whether to trust the server.",
    ]


def unwire_claude(repo: Repo, edits: Edits) -> list[str]:
    """Takes out only what `wire_claude` put in, and says what it leaves because someone has edited it."""
    settings, servers, lessons = _files(repo)
    for event in _MATCHERS.keys() & settings.entries.keys():
        groups = settings.entries[event]
        for group in list(groups):
            hooks = group.get("hooks", [])
            if ours := [hook for hook in hooks if hook.get("command") == HOOK_COMMAND]:
                hooks[:] = [hook for hook in hooks if hook not in ours]
                if not hooks:
                    groups.remove(group)
                if not groups:
                    del settings.entries[event]
    if servers.entries.get("lorehooks") == _SERVER:
        del servers.entries["lorehooks"]
    lines = [f"Took lorehooks out of {file.name}" for file in (settings, servers) if file.save(edits)]
    is_unedited = read_text(lessons) == render(_LESSONS_TEMPLATE)
    if is_unedited:
        edits.remove(lessons)
        lines.append(f"Removed {LESSONS}")
    edited = {
        SETTINGS: _OUR_COMMAND in json.dumps(settings.entries),
        SERVERS: "lorehooks" in servers.entries,
        LESSONS: not is_unedited and "lorehooks" in read_text(lessons),
    }
    lines += [f"warning: {name} has an edited lorehooks entry; remove it by hand" for name in edited if edited[name]]
    return lines or ["Claude Code's settings have nothing of lorehooks"]


def _files(repo: Repo) -> tuple[_JsonFile, _JsonFile, Path]:
    settings = _JsonFile(repo, SETTINGS, "hooks")
    for event in _MATCHERS:
        groups = settings.entries.get(event, [])
        if not (_are_objects(groups) and all(_are_objects(group.get("hooks", [])) for group in groups)):
            raise settings.unusable(f"has a `hooks.{event}` that is not a list of objects with a `hooks` list each")
    return settings, _JsonFile(repo, SERVERS, "mcpServers"), inside(repo, LESSONS)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _warnings(repo: Repo) -> list[str]:
    ignored = [name for name in (SETTINGS, SERVERS, LESSONS) if is_ignored(repo, name)]
    warnings = [f"git ignores {', '.join(ignored)}; `git add -f` shares it with teammates"] if ignored else []
    if not shutil.which("lorehooks"):
        warnings.append("`lorehooks` is not on PATH, and the hooks do nothing until it is")
    if not find_spec("mcp"):
        warnings.append("the server needs the MCP SDK; install lorehooks with its `mcp` extra")
    return [f"warning: {each}" for each in warnings]
