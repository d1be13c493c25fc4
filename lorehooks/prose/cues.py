"""What a document may mention, found with no parser. It finds too much, and only decides which documents to parse."""

import posixpath
import re

from lorehooks.base.text import composed

# Past a backtick anything may be code, as a span can start on an earlier line.
_MARKED = r"(?<=`)[^`\n]+(?=`)|(?<=\]\()(?:<[^>\n]*|[^\s`]*)|(?<=\]:).*"
_COMMAND = r"\b(?:make|just|npm|pnpm|yarn|bun) (.*)"
_PIECE = r"[\w$.@+/-]+"
_WORD = r"[\w$]+"

# What a cue starts with. A path starts with a slash.
NAME, MEMBER, SCRIPT = "", ".", "!"


def runner_of(path: str) -> str:
    """The runner whose scripts or targets a file declares, if any."""
    name = posixpath.basename(path).lower()
    if name in ("makefile", "gnumakefile") or name.endswith(".mk"):
        return "make"
    return "just" if name == "justfile" or name.endswith((".just", ".justfile")) else "npm" * (name == "package.json")


def cues(text: str) -> set[str]:
    from urllib.parse import unquote  # slow to import, and cues are cached

    found = {SCRIPT + word for command in re.findall(_COMMAND, text) for word in re.findall(_WORD, command)}
    for marked in re.findall(_MARKED, text):
        marked = composed(unquote(marked)).replace("\\", "/")
        found.update(path_cue(piece) for piece in re.findall(_PIECE, marked))
        name = marked.partition("(")[0].strip()
        if " " not in name:
            words = re.findall(_WORD, name if "#" in name or ":" in name or "/" not in name else "")
            found.update((MEMBER if words[1:] else NAME) + word for word in words)
    return found


def path_cue(written: str) -> str:
    """The end that every path which this may mean has."""
    return "/" + posixpath.normpath("/" + written.removeprefix("@")).lstrip("/")


def cues_of_path(path: str) -> set[str]:
    """The cues of the mentions that may mean this path."""
    pieces = re.findall(_PIECE, composed(path))
    parts = pieces[-1].split("/") if pieces else []
    return {path_cue("/".join(parts[start:])) for start in range(len(parts))}
