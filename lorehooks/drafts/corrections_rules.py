"""The rules file that Claude Code reads. Rules are only added, as the transcripts behind them soon expire."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import TemplateError

from lorehooks.atomic import write_atomically
from lorehooks.drafts.corrections import Correction, by_tool, code_span
from lorehooks.errors import LoreError
from lorehooks.settings import TEMPLATES_FOLDER
from lorehooks.templating import environment
from lorehooks.text import decode, plain_text

RULES_FILE = ".claude/rules/cli-corrections.md"
_TEMPLATE = "cli-corrections.md.j2"
# The keys are kept apart from the rules, so that a rule that a person rewords or deletes is not written again.
_KEYS = re.compile(r"^<!-- lorehooks:added ([0-9a-f ]*)-->[ \t]*\r?$\n?", re.MULTILINE)
_HEADING = re.compile(r"^(?=## )", re.MULTILINE)


def add_rules(root: str, corrections: Sequence[Correction]) -> int:
    """Add the confident corrections that the file has never held, and say how many those are."""
    file = Path(root, RULES_FILE)
    text, encoding = decode(file.read_bytes()) if file.exists() else ("", "utf-8")
    keys = {key for line in _KEYS.findall(text) for key in line.split()}
    new = [each for each in corrections if each.is_confident and each.key not in keys]
    if not new:
        return 0
    newline = "\r\n" if "\r\n" in text else "\n"
    text = _KEYS.sub("", text).replace("\r\n", "\n")
    text = _merged(text, _rendered(root, new, is_new=not text.strip()))
    text += f"\n<!-- lorehooks:added {' '.join(sorted(keys | {each.key for each in new}))} -->\n"
    write_atomically(str(file), text.replace("\n", newline).encode(encoding, "backslashreplace"))
    return len(new)


def _rendered(root: str, corrections: Sequence[Correction], is_new: bool) -> str:
    override = Path(root, TEMPLATES_FOLDER, _TEMPLATE)
    templates = environment({_TEMPLATE: plain_text(override.read_bytes())} if override.is_file() else None)
    templates.filters["code"] = code_span
    try:
        return templates.get_template(_TEMPLATE).render(tools=by_tool(corrections), is_new=is_new)
    except (TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise LoreError(
            f"cannot use {TEMPLATES_FOLDER}/{_TEMPLATE}: {error}", "repair it, or delete it to use the built-in one"
        ) from error


def _merged(old: str, new: str) -> str:
    """Each new section goes at the end of the old one with its heading, or else at the end of the file."""
    sections = [section for section in _HEADING.split(old) if section.strip()]
    for section in filter(str.strip, _HEADING.split(new)):
        heading, _, body = section.partition("\n")
        headings = [each.partition("\n")[0].rstrip() for each in sections]
        if heading.startswith("## ") and heading in headings:
            index = headings.index(heading)
            sections[index] = sections[index].rstrip("\n") + "\n" + body.strip("\n") + "\n\n"
        else:
            sections[-1:] = [*(last.rstrip("\n") + "\n\n" for last in sections[-1:]), section.lstrip("\n")]
    return "".join(sections).rstrip("\n") + "\n"
