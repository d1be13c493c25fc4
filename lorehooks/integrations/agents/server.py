"""The MCP server. Each call opens the repository afresh, so it sees learnings change without a restart."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from lorehooks import __version__
from lorehooks.base.errors import LoreError
from lorehooks.base.model import DECIDED, RULED_OUT, WATCH_OUT
from lorehooks.base.text import printable
from lorehooks.edit.compose import Note
from lorehooks.edit.save import write_note
from lorehooks.gate.change import check_staged_or_range
from lorehooks.git.repo import Repo
from lorehooks.integrations.agents.formatting import fitted
from lorehooks.reports.json_report import report_data, saved_data
from lorehooks.reports.listing import NO_MATCH, listing_data, stale_mark
from lorehooks.reports.terminal import Occasion, check_lines
from lorehooks.search import ask as search
from lorehooks.search.recall import Recalled, learnings_on, recalled
from lorehooks.workspace.arguments import find_place
from lorehooks.workspace.audit import Workspace
from lorehooks.workspace.locator import Locator

_INSTRUCTIONS = (
    "This repository's learnings: what its team decided, tried and ruled out, each tied to files and symbols. "
    "Use `ask` or `why` before changing code, `note` to record what was learned, and `check` before committing. "
    "A learning marked 'may be stale' names code that is gone, so verify it before relying on it."
)
# Claude Code cuts a result at 25,000 tokens.
_ROOM = 20_000
_MOST_LISTED = 20


def build_server() -> MCPServer:
    server = MCPServer("lorehooks", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    for tool in (ask, why, check):
        server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))(tool)
    server.tool(annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))(note)
    return server


def ask(query: str, branches: bool = False) -> CallToolResult:
    """Search the team's learnings by words, paths or symbols, best first. `branches` adds unmerged branches."""
    with _repository() as repo:
        answer = search.ask(Workspace(repo), query, branches=branches)
    return _listing(answer.items, NO_MATCH, "lorehooks ask WORDS", answer.left_out)


def why(path: str) -> CallToolResult:
    """List the learnings on a file, a folder, `path:line` or `path#Symbol`, the most specific first."""
    with _repository() as repo:
        workspace = Workspace(repo)
        learnings = learnings_on(workspace, *find_place(workspace, path))
        items = recalled(workspace, learnings[:_MOST_LISTED], Locator(workspace))
    return _listing(items, f"No learning names {path}.", "lorehooks why PATH", unlisted=len(learnings) - len(items))


def check(from_ref: str = "") -> CallToolResult:
    """Say whether the staged changes delete code that a learning names, and how to settle that.

    Only what is staged counts, so `git add` first. With `from_ref`, it checks the commits since that ref instead.
    """
    with _repository() as repo:
        checked = check_staged_or_range(repo, from_ref)
        comparison, report = checked.comparison, checked.report
        lines = list(check_lines(report, Occasion(checked.subject, *checked.side_names(), from_ref), comparison.body))
    if report.ok and from_ref:
        lines.append(f"The commits since {from_ref} pass.")
    elif report.ok:
        lines.append("The staged changes pass." if comparison.changes else "Nothing is staged, so nothing was checked.")
    return _result(lines, report_data(report) | {"message": "\n".join(map(printable, lines))})


async def note(
    title: str = "",
    touches: tuple[str, ...] = (),
    decided: str = "",
    ruled_out: str = "",
    watch_out: str = "",
    standing: bool = False,
    replaces: tuple[str, ...] = (),
    retire: str | None = None,
) -> CallToolResult:
    """Write and stage a learning. `title` is the advice in one line; `touches` are `path` or `path#Type.member`.

    `replaces` takes the ids of learnings that it succeeds, and inherits what is not given. With `replaces`,
    `retire` (a reason) ends them with no new advice. A `standing` learning is shown in every conversation.
    """
    # Async only to run on the main thread, the one that can hold a signal back until the write is whole.
    sections = {DECIDED: decided, RULED_OUT: ruled_out, WATCH_OUT: watch_out}
    with _repository() as repo:
        saved, warnings = write_note(repo, Note(title, touches, sections, standing, replaces, retire))
    lines = [*(f"Wrote and staged {e.id} in {e.file}" for e in saved), *(f"warning: {each}" for each in warnings)]
    return _result(lines, saved_data(saved) | {"warnings": warnings})


@contextmanager
def _repository() -> Iterator[Repo]:
    """The SDK hides the text of every exception but ToolError."""
    try:
        with _opened() as repo:
            yield repo
    except LoreError as error:
        raise ToolError(printable(f"{error.cause}; {error.remedy}")) from error


def _opened() -> Repo:
    try:
        return Repo()
    except LoreError:
        # Second, as it stays on the main checkout when the agent is in a worktree.
        if project := os.environ.get("CLAUDE_PROJECT_DIR"):
            return Repo(project)
        raise


def _listing(items: list[Recalled], if_none: str, rest: str, left_out: str = "", unlisted: int = 0) -> CallToolResult:
    text = fitted("This team's learnings, best first:", items, _ROOM, rest, unlisted)[0] if items else if_none
    # Some clients show the model only the structured result, so the mark is in both.
    data = listing_data([item._replace(body=_start_of(item, _ROOM // len(items))) for item in items])
    for entry, item in zip(data["learnings"], items, strict=True):
        entry["mark"] = stale_mark(item) or None
    return _result([*text.split("\n"), *([left_out] if left_out else [])], data)


def _start_of(item: Recalled, room: int) -> str:
    rest = f"... (the rest is in {item.learning.file})"
    return item.body if len(item.body) <= room else item.body[:room] + rest


def _result(lines: Iterable[str], data: dict[str, Any]) -> CallToolResult:
    text = "\n".join(printable(line, keep="\t") for line in lines)
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=data)
