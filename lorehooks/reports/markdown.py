"""Users' words as Markdown that shows them and does nothing else, on GitHub and on GitLab."""

import re
from collections.abc import Sequence

from lorehooks.base.text import printable, shortened

_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
# Both sites look for references after parsing, so a backslash does not stop one. A zero-width space does.
_REFERENCE = re.compile(r"[@#!~%&$](?=\S)|(?<=\S):(?=\S)|(?<!\w):(?=\S)|GH-(?=\d)|www(?=\.)", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])")
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "&#92;", "|": "&#124;", "\0": "&#8203;"}
    | {each: "\\" + each for each in "`*_[]{#~$"}
)


def text(words: str, most: int = 300) -> str:
    """One line of prose. What its author put in backticks stays code."""
    parts = _CODE_SPAN.split(one_line(words, most))
    line = "".join(code(part) if number % 2 else _inert(part) for number, part in enumerate(parts))
    line = _BLOCK_START.sub(r"\1\\\2", line)
    return "&#47;" + line[1:] if line.startswith("/") else line  # GitLab obeys a line such as `/merge`


def code(words: str) -> str:
    line = one_line(words, 300)
    # Inside a code span nothing can be escaped, and a table would still split at `|`.
    return f"<code>{_inert(line)}</code>" if not line or re.search(r"[`|<]|##\[", line) else f"`{line}`"


def link(label: str, url: str) -> str:
    """`label` is Markdown already."""
    return f"[{label}]({url})" if url else label


def fenced(lines: Sequence[str], language: str) -> str:
    content = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}{language}\n{content}\n{fence}"


def diagram_label(words: str) -> str:
    """A quoted mermaid label, with all punctuation that could mean something spelled as a character code."""
    return '"' + "".join(c if c.isalnum() or c in " ./,-" else f"#{ord(c)};" for c in one_line(words, 60)) + '"'


def one_line(words: str, most: int) -> str:
    return shortened(printable(" ".join(words.split())), most)


def _inert(line: str) -> str:
    return _REFERENCE.sub(lambda match: match[0] + "\0", line).translate(_ESCAPES)
