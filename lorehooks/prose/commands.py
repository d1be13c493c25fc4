"""The scripts and targets that a shell command runs through make, just or a JavaScript package manager."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_STEP = re.compile(r"[^;&|()\n]+")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_PREFIX = re.compile(r"[$>%]|sudo|time|[A-Z_]+=.*")
_NAME = re.compile(r"\w[\w:./-]*")
_FOLDER_OPTIONS = ("-C", "--directory", "--prefix", "--cwd", "--dir")
_PLAIN_OPTION = re.compile(r"-j\d*|-[sBk]|--silent|--bun")
# These run the package manager's own command, even where a script has the same name.
_BUILT_IN = "add audit ci create dlx exec info init install link list outdated pack publish remove update upgrade why x"


class Script(NamedTuple):
    runner: str  # make, just, or npm for any reader of package.json
    name: str
    folder: str  # where the command says to run it
    start: int  # of the command, in its line
    end: int


def scripts_in(line: str, folder: str = "") -> Iterator[Script]:
    """`folder` is where earlier lines have gone. A command for some other package or makefile has no scripts."""
    for step in _STEP.finditer(_COMMENT.sub("", line)):
        words = list(re.compile(r"\S+").finditer(line, step.start(), step.end()))
        while words and _PREFIX.fullmatch(words[0][0]):
            del words[0]
        folder = folder_after(step[0], folder)
        if words and words[0][0] in ("make", "just", "npm", "pnpm", "yarn", "bun"):
            yield from _run_by(words[0], words[1:], folder)


def folder_after(line: str, folder: str) -> str:
    """Where the line's `cd` leads."""
    for target in re.findall(r"(?:^[\s$>%]*|[;&]\s*)cd\s+([^\s;&|]+)", line):
        folder = posixpath.normpath(posixpath.join(folder, target.strip("\"'")))
    return folder


def _run_by(program: re.Match[str], words: list[re.Match[str]], folder: str) -> Iterator[Script]:
    runner = program[0] if program[0] in ("make", "just") else "npm"
    names, rest = [], iter(words)
    for word in rest:
        option, _, value = word[0].partition("=")
        if option in _FOLDER_OPTIONS:
            folder = posixpath.join(folder, value or next(rest, word)[0])
        elif option in ("-w", "--workspace", "--workspaces", "--filter", "-f", "--file"):
            return
        elif option == "--" or (option.startswith("-") and not _PLAIN_OPTION.fullmatch(option)):
            break
        elif not value and not option.startswith("-"):
            names.append(word)
    if runner == "npm":
        names = _package_script(program[0], names)
    for name in names if runner == "make" else names[:1]:
        if not _NAME.fullmatch(name[0]):
            return
        yield Script(runner, name[0], folder, program.start(), name.end())


def _package_script(program: str, names: list[re.Match[str]]) -> list[re.Match[str]]:
    first = names[0][0] if names else ""
    if first in ("run", "run-script"):
        return names[1:]
    if program == "npm":
        return names if first in ("test", "start", "stop", "restart") else []
    is_built_in = first in _BUILT_IN.split() or (program == "bun" and first in ("test", "build"))
    return [] if is_built_in else names
