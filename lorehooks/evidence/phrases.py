"""Finding a quote, or a learning's term, in code: as whole tokens, whatever the layout between them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from lorehooks.base.model import Name, Site
from lorehooks.code.outline import Outline
from lorehooks.evidence.probe import Finding as Finding

_TOKEN = re.compile(r"\w+(?:(?<=\d)\.\d\w*)*|\S")
_LAYOUT = r"(?:\s|\\\n)"
_LINE_END = r"[ ,;]*(?: (?:#|//) .*)?$"
_LONGEST_REPLACEMENT = 80


def words_in(phrase: str) -> list[str]:
    """What any text with the phrase has too, byte for byte."""
    return re.findall(r"\w+", phrase)


@lru_cache(256)
def _pattern(phrase: str) -> re.Pattern[str]:
    tokens = _TOKEN.findall(re.sub(r",\s*(?=[)\]}])", "", phrase))
    pattern = _spelling(tokens[0])
    for earlier, token in pairwise(tokens):
        pattern += _LAYOUT + ("+" if _is_word(earlier) and _is_word(token) else "*")
        if token in ")]}":
            pattern += f"(?:,{_LAYOUT}*)?"  # formatters add and drop it
        pattern += _spelling(token)
    # `3` is not in `3.1`. Where a phrase is hyphenated, `--force` is not in `--force-with-lease`.
    has_hyphen = "-" in phrase
    if _is_word(tokens[0]):
        joined = r"\d\." if phrase[0].isdigit() else r"[A-Za-z]-" if has_hyphen else r"\w"
        pattern = rf"(?<!\w)(?<!{joined})" + pattern
    elif tokens[0] == "-":
        pattern = r"(?<![\w-])" + pattern
    if _is_word(tokens[-1]):
        joined = r"\.\d" if phrase[-1].isdigit() else r"-[A-Za-z]" if has_hyphen else r"\w"
        pattern += rf"(?!\w|{joined})"
    return re.compile(pattern)


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "_"


def _spelling(token: str) -> str:
    return r"""\\?["']""" if token in "\"'" else re.escape(token)


def find(outline: Outline, phrase: str, names: Sequence[Name] = ()) -> list[Finding]:
    """Where these declarations, or else the whole file, have the phrase. Those outside comments come first."""
    pattern = _pattern(phrase.strip())
    matches = [match for span in _spans(outline, names) for match in pattern.finditer(outline.text, *span)]
    comments = outline.comments() if matches else []
    found = []
    for match in matches[:100]:
        is_in_comment = any(start <= match.start() < end for start, end in comments)
        found.append(Finding(match.start(), len(match[0]), is_in_comment))
    return sorted(found, key=lambda each: each.is_in_comment)


def is_lost(before: Sequence[Finding], after: Sequence[Finding]) -> bool:
    """Text in a comment counts only if it was nowhere else before."""
    if not before:
        return False
    return not after or (after[0].is_in_comment and not before[0].is_in_comment)


def site_of(outline: Outline, found: Finding) -> Site:
    start = outline.text.rfind("\n", 0, found.offset) + 1
    line = outline.text[start:].partition("\n")[0]
    column = found.offset - start
    return Site(
        outline.path, outline.text.count("\n", 0, start) + 1, line, column, min(found.length, len(line) - column)
    )


def replacement(was: Site, old: Outline, new: Outline, names: Sequence[Name] = ()) -> Site | None:
    """What stands where a phrase stood: the nearest new line that starts and ends as its line did, around it."""
    lead, tail = was.text[: was.column].lstrip(), re.split(_LINE_END, was.text[was.column + was.width :])[0]
    if not words_in(lead + tail):
        return None
    pattern = re.compile(rf"(?m)^[ \t]*{re.escape(lead)}(.{{1,{_LONGEST_REPLACEMENT}}}?){re.escape(tail)}{_LINE_END}")
    old_lines = set(old.text.split("\n"))
    matches = [m for span in _lines_of(new, names) for m in pattern.finditer(new.text, *span) if m[0] not in old_lines]
    sites = [site_of(new, Finding(match.start(1), len(match[1]), False)) for match in matches[:100]]
    return min(sites, key=lambda site: abs(site.line - was.line), default=None)


def text_at(site: Site | None) -> str:
    return site.text[site.column : site.column + site.width] if site else ""


def _spans(outline: Outline, names: Sequence[Name]) -> list[tuple[int, int]]:
    return [span for name in names for span in outline.spans(name)] if names else [(0, len(outline.text))]


def _lines_of(outline: Outline, names: Sequence[Name]) -> list[tuple[int, int]]:
    """The spans, widened to whole lines."""
    text = outline.text + "\n"
    return [(text.rfind("\n", 0, start) + 1, text.index("\n", end)) for start, end in _spans(outline, names)]
