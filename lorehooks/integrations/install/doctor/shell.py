"""Reading a hook's shell script, without running it: what does it start, and would a failure stop git?"""

import re
import shlex
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

SHELLS = ("sh", "bash", "zsh", "dash", ".", "source")
_SEPARATORS = (";", ";;", "&&", "||", "|", "&", "(", ")")
_OPENERS, _CLOSERS = ("if", "case", "for", "while", "until", "{"), ("fi", "esac", "done", "}")
_PREFIXES = (*_OPENERS, "then", "else", "elif", "do", "!", "exec", "env", "time")
_ASSIGNMENT = re.compile(r"\w+=")
# After `||`: leaving with a failure, or keeping it for later.
_FAILS = re.compile(r"(\{ )?((exit|return)(?! 0$)|false|die|fail|\w+=)")
_EXITS_ON_ERROR = re.compile(r"\A#!.* -\w*e|^\s*set .*(?<!\S)(-[a-z]*e|errexit)", re.MULTILINE)


class Command(NamedTuple):
    words: list[str]
    can_refuse: bool  # it is reached, and its failure fails the script

    def arguments_to(self, program: str) -> list[str] | None:
        """What follows the program's name, also behind a launcher such as `uv run` or `python -m`."""
        if self.words[0] in ("echo", "printf", "command", "which", "type", ":"):
            return None
        names = [PurePath(word).name.removesuffix(".exe").replace("_", "-") for word in self.words]
        if program not in names:
            return None
        start = names.index(program) + 1
        # As in `uvx --from lorehooks lorehooks check`.
        return self.words[start + (names[start : start + 1] == [program]) :]

    def is_check(self, *, of_push: bool) -> bool:
        arguments = self.arguments_to("lorehooks") or []
        return arguments[:1] == ["check"] and ("--push" in arguments) == of_push


class _Step(NamedTuple):
    words: list[str]
    separator: str  # what follows it


def names_the_check(script: str) -> bool:
    """Whether a script in any language means to. Whether it then does is another matter."""
    return bool(re.search(r"^[^#\n]*lorehooks\W+check", script, re.MULTILINE))


def commands(script: str, *, exits_on_error: bool = False) -> Iterator[Command]:
    exits_on_error = exits_on_error or bool(_EXITS_ON_ERROR.search(script))
    steps = list(_steps(script))
    depth, is_reached, is_conditional = 0, True, False
    for position, step in enumerate(steps):
        words = step.words
        while words and (words[0] in _PREFIXES or _ASSIGNMENT.match(words[0])):
            words = words[1:]
        prefixes = step.words[: len(step.words) - len(words)]
        depth += sum(word in _OPENERS for word in prefixes) - (step.words[0] in _CLOSERS)
        if words:
            # A script that tests the result is taken to act on it.
            is_heeded = "exec" in prefixes or "if" in prefixes or "elif" in prefixes
            is_heeded = is_heeded or _failure_counts(steps[position:], exits_on_error, "pipefail" in script)
            yield from _unwrapped(Command(words, is_reached and is_heeded))
            is_redirection = words[0].lstrip("012").startswith(("<", ">")) or words[0].isdigit()
            is_last = words[0] == "exit" or ("exec" in prefixes and not is_redirection)
            if is_last and depth == 0 and not is_conditional:
                is_reached = False
        is_conditional = step.separator in ("&&", "||")


def _unwrapped(command: Command) -> list[Command]:
    """The commands inside `sh -c '...'`, or else the command itself."""
    match command.words:
        case [shell, "-c" | "-ec" as option, script, *_] if shell in SHELLS:
            inner = commands(script, exits_on_error=option == "-ec")
            return [Command(each.words, each.can_refuse and command.can_refuse) for each in inner]
    return [command]


def _failure_counts(steps: list[_Step], exits_on_error: bool, has_pipefail: bool) -> bool:
    """For the first of these steps."""
    separator = steps[0].separator
    later = [step.words for step in steps[1:] if step.words[0] not in _CLOSERS]
    if separator == "&" or (separator == "|" and not has_pipefail):
        return False
    if separator == "||":
        fallback = later[:1]
        if fallback and fallback[0][0] == "{":
            fallback = list(takewhile(lambda words: words != ["}"], (step.words for step in steps[1:])))
        return any(_FAILS.match(" ".join(words)) for words in fallback)
    if separator in ("&&", "|"):
        return len(steps) < 2 or _failure_counts(steps[1:], exits_on_error and separator == "|", has_pipefail)
    return exits_on_error or not later or later[0] == ["exit"] or "$?" in "".join(later[0])


def _steps(script: str) -> Iterator[_Step]:
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            tokens = list(lexer)
        except ValueError:  # a quotation that goes on past this line
            continue
        words: list[str] = []
        for token in (*tokens, ";"):
            if token not in _SEPARATORS:
                words.append(token)
            elif words:
                yield _Step(words, token)
                words = []
