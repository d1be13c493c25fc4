"""The open findings of a conversation, as an agent is told of them."""

from collections.abc import Sequence
from typing import NamedTuple

from lorehooks.base.errors import LoreError
from lorehooks.base.text import printable, shortened
from lorehooks.capture.findings import Finding, Ledger
from lorehooks.integrations.agents.event import AgentEvent

_LONGEST_NOTE = 400
_COUNT_ROOM = 80


class OpenFindings(NamedTuple):
    findings: list[tuple[Finding, str]]  # each with its folder, if that is not where the agent is
    failures: list[str]  # why a ledger could not be read

    def lines(self) -> list[str]:
        return [
            f"  {finding.label}{f' (in {folder})' if folder else ''}  {clipped(finding.summary, _LONGEST_NOTE)}"
            for finding, folder in self.findings
        ]


def open_findings(event: AgentEvent) -> OpenFindings:
    """Also those of the project where it started, or a `cd` would get an agent past the gate."""
    result, seen = OpenFindings([], []), set()
    for folder in (event.folder, event.project or event.folder):
        try:
            ledger = Ledger(folder)
            if ledger.path not in seen:
                seen.add(ledger.path)
                result.findings.extend((finding, "" if folder == event.folder else folder) for finding in ledger.open())
        except (LoreError, OSError) as error:
            result.failures.append(str(error))
    return result


def clipped(text: str, most: int) -> str:
    return shortened(printable(text[: most + 1], keep="\n\t"), most)


def fitted(heading: str, lines: Sequence[str], room: int, rest: str) -> str:
    """The heading and as many lines as fit. `rest` is a short text that says where the others are."""
    if len(whole := "\n".join([heading, *lines])) <= room:
        return whole if lines else ""
    kept, left = [heading], room - len(heading) - _COUNT_ROOM
    for line in lines:
        if (left := left - len(line) - 1) < 0:
            break
        kept.append(line)
    text = "\n".join([*kept, f"({len(lines) + 1 - len(kept)} more: {rest})"])
    return text if lines and len(text) <= room else ""
