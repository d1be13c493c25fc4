"""The JSON report. Keys may be added, and are never renamed or removed."""

from typing import Any

from lorehooks.model import Report, Verdict


def report_data(report: Report) -> dict[str, Any]:
    return {
        "version": 1,
        "ok": report.ok,
        "live": report.live,
        "verdicts": [verdict_data(verdict) for verdict in report.verdicts],
        "problems": [
            {"file": each.file, "line": each.line, "message": each.message, "blocking": each.blocking}
            for each in report.problems
        ],
    }


def verdict_data(verdict: Verdict) -> dict[str, Any]:
    learning, fate = verdict.learning, verdict.fate
    return {
        "learning": learning.id,
        "title": learning.title,
        "file": learning.file,
        "line": verdict.touch.line,
        "touch": verdict.touch.written,
        "state": fate.state,
        "to": fate.to,
        "rule": fate.rule,
        "detail": fate.detail,
        "replaced_by": verdict.replaced_by,
        "repointed_to": verdict.repointed_to,
        "suggestions": list(fate.suggestions),
        "blocking": verdict.blocking,
    }
