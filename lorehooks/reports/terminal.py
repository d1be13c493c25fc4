"""The gate's report for a terminal: the problem, the evidence, the learning, then a command."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from lorehooks.base.model import Learning, Problem, Report, Site, Verdict, by_learning
from lorehooks.base.text import counted
from lorehooks.reports import remedies

_MOST_REFUSALS = 20
_MOST_WARNINGS = 10
_MOST_QUOTED_LINES = 3
_WIDTH = 110


class Occasion(NamedTuple):
    """What was checked, in the words that the report uses."""

    subject: str  # commit, push or change
    before: str
    after: str
    from_ref: str | None = None  # for `fix`
    skip: str = ""  # the command that bypasses the hook
    lists_paths: bool = False  # as `git commit -- path` does


def check_lines(
    report: Report, occasion: Occasion, body: Callable[[Learning], str], *, whole: bool = False
) -> Iterator[str]:
    """Nothing for a clean pass. Long lists are cut unless `whole`."""
    refused = by_learning(verdict for verdict in report.verdicts if verdict.blocking)
    refused_files = {verdicts[0].learning.file for verdicts in refused}
    others = (verdict for verdict in report.verdicts if verdict.learning.file not in refused_files)
    yield from _cut([_warning(verdict) for verdict in _joined(filter(_is_worth_a_warning, others))], occasion, whole)
    yield from _cut([[problem_line(each)] for each in report.problems if not each.blocking], occasion, whole)
    shown = refused[: None if whole else _MOST_REFUSALS]
    for verdicts in shown:
        yield from _refusal(verdicts, occasion, body(verdicts[0].learning))
    if len(shown) < len(refused):
        yield from (_more(len(refused) - len(shown), occasion), "")
    faults = [problem for problem in report.problems if problem.blocking]
    yield from map(problem_line, faults)
    if not report.ok:
        fixable = sum(map(remedies.is_fixable, refused))
        yield _summary(len(refused), fixable, faults, occasion)
        if occasion.subject == "push":
            yield "Only commits are checked, so commit the remedy before you push again."
        if occasion.skip:
            yield f"To skip this check once: {occasion.skip}"


def problem_line(problem: Problem) -> str:
    return f"{'error' if problem.blocking else 'warning'}: {problem.file}:{problem.line}: {problem.message}"


def _cut(entries: list[list[str]], occasion: Occasion, whole: bool) -> Iterator[str]:
    shown = entries[: None if whole else _MOST_WARNINGS]
    for entry in shown:
        yield from entry
    if len(shown) < len(entries):
        yield _more(len(entries) - len(shown), occasion)


def _more(count: int, occasion: Occasion) -> str:
    since = f" --from-ref {shlex.quote(occasion.from_ref)}" if occasion.from_ref else ""
    return f"... and {count} more; `lorehooks check --all{since}` lists every one."


def _is_worth_a_warning(verdict: Verdict) -> bool:
    is_followed = verdict.repointed_to is not None and verdict.fate.state == "moved"
    return not (verdict.blocking or verdict.replaced_by or is_followed)


def _joined(verdicts: Iterable[Verdict]) -> Iterable[Verdict]:
    """A learning is re-read once, however many of its touches changed."""
    joined: dict[str | int, Verdict] = {}
    for number, verdict in enumerate(verdicts):
        key = verdict.learning.file if verdict.fate.state == "changed" else number
        first = joined.setdefault(key, verdict)
        if first is not verdict:
            detail = f"{first.fate.detail}; {verdict.fate.detail}"
            joined[key] = first._replace(fate=first.fate._replace(detail=detail))
    return joined.values()


def _warning(verdict: Verdict) -> list[str]:
    learning, fate = verdict.learning, verdict.fate
    about = f'"{_shortened(learning.title)}" ({learning.id})'
    if verdict.repointed_to:
        return [f"note: {about} now names {verdict.repointed_to} in place of {verdict.touch.written}"]
    if fate.state == "changed":
        return [f"note[changed]: {fate.detail}; re-read {about}"]
    if fate.state == "unjudged":
        return [f"warning[unjudged]: {fate.detail}, and {about} cannot guard it"]
    return [f"warning[stale]: {about} may be stale: {fate.detail}", f"    {remedies.replace_command(learning)}"]


def _refusal(verdicts: Sequence[Verdict], occasion: Occasion, body: str) -> Iterator[str]:
    learning = verdicts[0].learning
    for verdict in verdicts:
        yield from _evidence(verdict, occasion)
    yield f'   = learning: "{_shortened(learning.title)}"'
    yield f"               {learning.byline}"
    prose = [line.strip() for line in body.split("\n") if line.strip() and not line.startswith("#")]
    yield from (f"               > {_shortened(line)}" for line in prose[:_MOST_QUOTED_LINES])
    yield from _help(verdicts, occasion, body)
    yield ""


def _evidence(verdict: Verdict, occasion: Occasion) -> Iterator[str]:
    fate, touch = verdict.fate, verdict.touch
    name = ".".join(fate.pinned or touch.symbol) or touch.path
    kind = f"{'an' if fate.kind[0] in 'aeiou' else 'a'} {fate.kind}"
    if fate.state == "gone" and fate.was:
        yield f"error[gone]: this {occasion.subject} deletes {kind} that a learning relies on"
        yield from _excerpt(fate.was, f" (in {occasion.before})", f"`{name}` has no match in {occasion.after}")
        if fate.is_cut_short:
            yield "   = note: the search for a move was cut short, as the change is too large"
    elif fate.state == "moved" and fate.now:
        yield f"error[moved]: a learning still names `{name}` by its old name or place"
        yield from _excerpt(fate.now, "", fate.detail)
    else:
        yield f"error[dangling]: a learning names {kind} that is not in {occasion.after}"
        yield from _excerpt(Site(f"{verdict.learning.file}:{touch.line}"), "", fate.detail)


def _excerpt(site: Site, where: str, remark: str) -> Iterator[str]:
    if not site.line:
        yield from (f"  --> {site.path}{where}", f"   | {remark}")
        return
    start = max(0, site.column - 60)  # minified code has very long lines
    lead, rest = site.text[start : site.column].expandtabs(4), site.text[site.column :]
    number = f"{site.line:>2}"
    margin = " " * len(number)
    yield f"{margin}--> {site.path}:{site.line}{where}"
    yield f"{margin} |"
    yield f"{number} | {lead}{_shortened(rest.rstrip())}"
    yield f"{margin} | {' ' * len(lead)}{'^' * max(1, site.width)} {remark}"
    yield f"{margin} |"


def _help(verdicts: Sequence[Verdict], occasion: Occasion, body: str) -> Iterator[str]:
    learning = verdicts[0].learning
    if files := dict.fromkeys(verdict.unstaged for verdict in verdicts if verdict.unstaged):
        yield "help: what may clear this is on disk, but is not staged for this commit"
        yield f"    {remedies.stage_command(files)}"
        if occasion.lists_paths:
            yield "help: this commit takes only the paths that it is given, so give it that one too"
        # With a successor written already, the advice to write one would only lead to a second.
        if all((verdict.unstaged or "").lower().endswith(".md") for verdict in verdicts):
            return
    if not all(verdict.is_listed for verdict in verdicts):
        yield f"note: this {occasion.subject} also drops the learning or its touch, but only a successor can end it"
    elif remedies.is_fixable(verdicts):
        yield f"help: run `{remedies.fix_command(occasion.from_ref)}` to update its `touches`"
        for verdict in verdicts:
            yield from (f"    - {verdict.touch.written}", f"    + {verdict.fate.to}")
        return
    lead = "help:"
    for verdict in verdicts:
        if verdict.is_listed and (verdict.fate.suggestions or verdict.fate.state == "dangling"):
            yield f"help: if `{verdict.touch.written}` goes by another name, re-point it"
            yield from (
                f"    {remedies.repoint_command(verdict.touch, to)}" for to in verdict.fate.suggestions or [None]
            )
            lead = "help: or"
    yield from (f"{lead} record what is true now", f"    {remedies.replace_command(learning)}")
    if remaining := _remaining(verdicts, f"{learning.title}\n{body}"):
        yield "help: or, if the advice holds as it is, keep it on all of its code that remains"
        yield f"    {remedies.keep_command(learning, remaining)}"
    yield from ("help: or, if the advice no longer applies, say why", f"    {remedies.retire_command(learning)}")


def _remaining(verdicts: Sequence[Verdict], text: str) -> str | None:
    """A touch that outlives the change, unless the text speaks of what is gone and so needs rewriting."""
    gone = [verdict.touch for verdict in verdicts if verdict.fate.state == "gone"]
    names = (touch.symbol[-1] if touch.symbol else basename(touch.path) for touch in gone)
    if not gone or any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names):
        return None
    now = {verdict.touch.target: verdict.fate.to for verdict in verdicts}
    return next(filter(None, (now.get(touch.target, touch.written) for touch in verdicts[0].learning.touches)), None)


def _summary(refused: int, fixable: int, faults: list[Problem], occasion: Occasion) -> str:
    parts = []
    if refused:
        needs = f"{counted(refused, 'learning')} {'needs' if refused == 1 else 'need'} updating"
        parts.append(needs + (f" ({fixable} fixable automatically)" if fixable else ""))
    if faults:
        parts.append(f"{counted(len(faults), 'problem')} to repair")
    return f"{occasion.subject.capitalize()} refused: {', and '.join(parts)}."


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."


def status_lines(report: Report) -> Iterator[str]:
    for verdict in report.verdicts:
        if verdict.fate.state != "stale":
            yield from _warning(verdict)
    stale = by_learning(verdict for verdict in report.verdicts if verdict.fate.state == "stale")
    for verdicts in stale:
        learning = verdicts[0].learning
        level = "error" if verdicts[0].blocking else "warning"
        yield f'{level}[stale]: "{_shortened(learning.title)}" ({learning.id}) may be stale'
        for verdict in verdicts:
            yield f"  --> {learning.file}:{verdict.touch.line}"
            yield f"   | {verdict.fate.detail}" + (f"; it is now {verdict.fate.to}" if verdict.fate.to else "")
        if all(verdict.fate.to for verdict in verdicts):
            yield f"help: run `{remedies.fix_command()}` to update its `touches`, or replace it"
        else:
            yield 'help: record what is true now, or end it with `--retire "<reason>"`'
        yield from (f"    {remedies.replace_command(learning)}", "")
    yield from map(problem_line, report.problems)
    faults = f", {counted(len(report.problems), 'problem')}" if report.problems else ""
    yield f"{counted(report.live, 'live learning')}, {len(stale) or 'none'} stale{faults}."
