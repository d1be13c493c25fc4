"""GitLab's Code Quality report."""

from collections.abc import Sequence
from typing import Any

from lorehooks.base.text import printable
from lorehooks.reports.diagnostics.collect import Diagnostic

_SEVERITIES = {"error": "blocker", "warning": "minor", "note": "info"}


def code_quality_data(diagnostics: Sequence[Diagnostic]) -> list[dict[str, Any]]:
    return [
        {
            "description": " ".join(line.strip() for line in each.lines),
            "check_name": f"lorehooks/{each.rule}",
            "fingerprint": each.fingerprint,
            "severity": _SEVERITIES[each.level],
            "location": {"path": printable(each.site.path), "lines": {"begin": each.site.line or 1}},
        }
        for each in diagnostics
    ]
