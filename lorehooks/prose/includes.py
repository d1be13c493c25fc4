"""The files that a document includes, in the spellings of the tools that read it."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from lorehooks.prose.blocks import Markdown

_CODE_SPAN = re.compile(r"(`+).+?\1", re.DOTALL)
_DIRECTIVES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"(?:^|\s)@((?:\\ |[^\s\\])+?)[.,;:!?)]*(?=\s|$)",  # Claude Code and Gemini CLI
        r"""^\s*-+8<-+ +["']([^"'\n]+)["']""",  # MkDocs snippets
        r"""\{%-?\s*include(?:-markdown|_relative)?\s+["']?([^"'\s%]+)""",  # MkDocs and Jekyll
        r"\{!\s*([^!\s]+)\s*!\}",  # markdown-include
        r"\{\{\s*#include\s+([^\s:}]+)",  # mdBook
        r"^\.\. (?:md)?include:: +(\S+)",  # Sphinx
    )
]
_MYST_FENCE = re.compile(r"\{include\}\s+(\S+)")
# What a symlink becomes in a checkout that cannot have them.
_ONLY_A_PATH = re.compile(r"[\w./-]+\.\w+")


class Include(NamedTuple):
    written: str
    paths: tuple[str, ...]  # from the repository's root, the likeliest first


def includes(file: str, text: str) -> Iterator[Include]:
    """An include in a code span or a fenced example is none."""
    written = [text.strip()] if _ONLY_A_PATH.fullmatch(text.strip()) else []
    for node in (node for block in Markdown(text).blocks for node in block.walk()):
        written += _written_in(node)
    for path in dict.fromkeys(written):
        bases = (posixpath.dirname(file), "")
        yield Include(path, tuple(posixpath.normpath(posixpath.join(base, path)) for base in bases))


def _written_in(node: SyntaxTreeNode) -> list[str]:
    if node.type == "fence":
        return _MYST_FENCE.findall(node.info)
    if node.type != "inline":
        return []
    prose = _CODE_SPAN.sub("", node.content)
    return [path.replace("\\ ", " ") for directive in _DIRECTIVES for path in directive.findall(prose)]
