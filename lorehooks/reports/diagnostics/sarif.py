"""SARIF 2.1.0, with the fields that GitHub's code scanning requires."""

from collections.abc import Sequence
from typing import Any

from lorehooks import __version__
from lorehooks.base.text import size
from lorehooks.reports.diagnostics.collect import RULES, Diagnostic
from lorehooks.reports.review import url_path

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def sarif_data(diagnostics: Sequence[Diagnostic]) -> dict[str, Any]:
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": meaning},
            "fullDescription": {"text": f"{meaning}."},
            "help": {"text": remedy},
        }
        for rule, (meaning, remedy) in RULES.items()
    ]
    tool = {"driver": {"name": "lorehooks", "version": __version__, "rules": rules}}
    return {
        "$schema": _SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": list(map(_result, diagnostics))}],
    }


def _result(diagnostic: Diagnostic) -> dict[str, Any]:
    line = diagnostic.site.line or 1
    place = {
        "artifactLocation": {"uri": url_path(diagnostic.site.path)},
        "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": size(diagnostic.site.text) + 1},
    }
    return {
        "ruleId": diagnostic.rule,
        "level": diagnostic.level,
        # Even in a plain message, `[text](target)` is a link.
        "message": {"text": "\n".join(diagnostic.lines).replace("](", "] (")},
        "locations": [{"physicalLocation": place}],
        # Not `primaryLocationLineHash`: the upload works that out itself, and warns of any other value.
        "partialFingerprints": {"lorehooks/v1": diagnostic.fingerprint},
    }
