"""Everyday Kotlin that its grammar misreads, rewritten so that it does not."""

import re

from lorehooks.code.grammar import QUOTED_OR_COMMENT, blanked

_SKIPPED = rb'""".*?"""|`[^`\n]*`|' + QUOTED_OR_COMMENT
_BRACKET_OR_ANNOTATION = re.compile(_SKIPPED + rb"|(?P<annotation>(?<!\w)@[\w.:]+\(?)|[(){}]", re.DOTALL)
_UNREADABLE = re.compile(
    _SKIPPED
    + rb"|(?<![\s{;,])(?<!->)(?P<last_member> )(?= *\})"
    + rb"|(?<=[\w>])(?P<constructor>\n\s*(?:@\w+\s+|private\s+|internal\s+|protected\s+)+constructor\()"
    + rb'|(?P<dollars>\$\$+)(?=")',
    re.DOTALL,
)


def without_top_level_annotations(source: bytes) -> bytes:
    """With no error, the grammar reads `@A(b) annotation class C` as an expression."""
    spans = []
    depth, start = 0, None
    for match in _BRACKET_OR_ANNOTATION.finditer(source):
        token = match[0]
        if match["annotation"] and not depth:
            start = match.start()
        if token in (b"(", b"{") or (match["annotation"] and token.endswith(b"(")):
            depth += 1
        elif token in (b")", b"}"):
            depth = max(depth - 1, 0)
        if start is not None and not depth:
            spans.append((start, match.end()))
            start = None
    return blanked(source, spans)


def repaired(source: bytes) -> bytes:
    return _UNREADABLE.sub(_rewritten, source)


def _rewritten(match: re.Match[bytes]) -> bytes:
    text = match[0]
    if match.lastgroup == "last_member":  # `class A { fun b() {} }` needs a line break or `;` before its brace
        return b";"
    if match.lastgroup == "constructor":  # a nested class's must start on the class's line
        line_before = match.string[match.string.rfind(b"\n", 0, match.start()) + 1 : match.start()]
        return b"(" + blanked(text, [(0, len(text))])[:-1] if re.match(rb".*\bclass\s[^{}]*$", line_before) else text
    # A comment at the start of a line of code hides the line break before it.
    return blanked(text, [(0, len(text))]) if match.lastgroup == "dollars" or text.startswith(b"/*") else text
