"""What the preprocessor would do for C and C++, as far as it can be guessed without running it."""

import re

from tree_sitter import Node

_SKIPPED = rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_MACRO = rb"\b_*[A-Z][A-Z0-9]*_[A-Z0-9_]+\b"
_ARGUMENTS = rb"(?:\s*\((?:[^()]|\([^()]*\))*\))?"
_TYPE_WORD = rb"(?:void|char|int|bool|float|double|static|inline|extern|struct|enum|class|virtual|unsigned|typedef)\b"
# The group of each is blanked.
_ANNOTATIONS = (
    # class EXPORT Name {
    rb"\b(?:class|struct)\s+(\b[A-Z_][A-Z0-9_]+\b"
    + _ARGUMENTS
    + rb")(?=\s+(?!final\b)\w+\s*(?:final\s*)?(?:\{|:[^:]))",
    # EXPORT void name(, EXPORT Type name(
    rb"(" + _MACRO + rb")(?=\s+(?:" + _TYPE_WORD + rb"|(?:const\s+)?(?!const\b|operator\b)[\w:]+[\s*&]+\w+\s*\())",
    # int name GUARDED_BY(lock);
    rb"\b((?:[A-Z_]+_)?(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION|UNLOCK_FUNCTION)\b"
    + _ARGUMENTS
    + rb")",
    rb"\b(Q_OBJECT|Q_GADGET|\w*_(?:BEGIN|END)_(?:DECLS|NAMESPACE))\b",
)
_ANNOTATION = re.compile(b"|".join((_SKIPPED, rb"#[ \t]*(?:\\\n|[^\n])*", *_ANNOTATIONS)), re.DOTALL)
_LINKAGE_GUARD = re.compile(rb'#\s*if[^\n]*__cplusplus[^\n]*\s*(?:extern\s*"C"\s*\{|\})[^\n{}]*\s*#\s*endif')
_TOKEN = re.compile(_SKIPPED + rb"|\w+|[^\s\\]", re.DOTALL)


def without_annotations(source: bytes) -> bytes:
    """The source with spaces for macros that only annotate, which the grammars take for the declared name."""
    blanked = bytearray(source)
    spans = [match.span(match.lastindex) for match in _ANNOTATION.finditer(source) if match.lastindex]
    for start, end in spans + [match.span() for match in _LINKAGE_GUARD.finditer(source)]:
        blanked[start:end] = re.sub(rb"[^\n]", b" ", source[start:end])
    return bytes(blanked)


def macro_tokens(body: Node) -> list[bytes]:
    """To the grammars, a macro's body is one piece of text."""
    return [token for token in _TOKEN.findall(body.text or b"") if not token.startswith((b"//", b"/*"))]
