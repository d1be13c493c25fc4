"""What SQL's `CREATE` statements make, with the columns of tables, also those that `ALTER TABLE` adds.

sqlparse splits the text into tokens without being told the dialect, which a file's name does not say.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from sqlparse import lexer, tokens

from lorehooks.base.model import Name
from lorehooks.code.formats.base import FormatOutline
from lorehooks.code.outline import Unreadable

_MOST_KIB = 512  # a larger file is a dump of data, and would take many seconds
_OBJECTS = {"table", "view", "index", "type", "domain", "sequence", "function", "procedure", "trigger", "policy"}
_MOST_MODIFIERS = 16  # tokens between CREATE and the kind of object: MySQL's ALGORITHM, DEFINER and SQL SECURITY
_BEFORE_A_NAME = {"if", "not", "exists", "concurrently", "only"}
_CONSTRAINTS = {"primary", "foreign", "unique", "check", "like", "fulltext", "spatial"}
_QUOTES = "\"`[]'"


class _Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text.lower()


class SqlOutline(FormatOutline):
    title = "SQL"
    header = r"""(?:^|[(,.]|(?i:\b(?:table|exists|column|add|view|index|type|function)))\s*["`\[]?§"""
    comment = r"--.*|/\*[\s\S]*?(?:\*/|\Z)"

    def _read(self) -> None:
        if len(self.text) > _MOST_KIB * 1024:
            raise Unreadable(f"it is over {_MOST_KIB} KiB")
        self._lexed = list(self._lex())
        for statement in _statements(self._lexed):
            if statement[0].word == "create":
                self._read_create(statement)
            elif [token.word for token in statement[:2]] == ["alter", "table"]:
                self._read_alter(statement)

    def _lex(self) -> Iterator[_Token]:
        start = 0
        for kind, text in lexer.tokenize(self.text):  # type: ignore[no-untyped-call]
            if kind in tokens.Comment:
                self._comments.append((start, start + len(text.rstrip())))
            elif kind in tokens.Keyword or kind in tokens.Name.Builtin or kind in tokens.Comparison:
                # `NOT NULL` comes as one token.
                yield from (
                    _Token(each[0], start + each.start(), start + each.end()) for each in re.finditer(r"\S+", text)
                )
            elif text.strip():
                yield _Token(text, start, start + len(text))
            start += len(text)

    def _read_create(self, statement: list[_Token]) -> None:
        position = next((at for at, token in enumerate(statement[:_MOST_MODIFIERS]) if token.word in _OBJECTS), None)
        if position is None:
            return
        kind = statement[position].word
        name, at, rest = _name(statement[position + 1 :])
        if not at or (kind == "index" and at.word == "on"):
            return
        self._declare(name, kind, (at.start, at.end), (statement[0].start, statement[-1].end))
        if kind == "table" and rest and rest[0].text == "(":
            for definition in self._listed(rest[1:], is_in_brackets=True):
                self._read_column(name, definition)

    def _read_alter(self, statement: list[_Token]) -> None:
        table, _, rest = _name(statement[2:])
        for action in self._listed(rest, is_in_brackets=False):
            if len(action) > 1 and action[0].word == "add":
                self._read_column(table, action[2:] if action[1].word == "column" else action[1:])

    def _read_column(self, table: Name, definition: list[_Token]) -> None:
        words = [token.word for token in definition]
        if not words or words[0] in _CONSTRAINTS or _is_index(words):
            return
        kind = "constraint" if words[0] == "constraint" else "column"
        name, at, _ = _name(definition[kind == "constraint" :])
        if at and at.text != "(":
            self._declare((*table, *name), kind, (at.start, at.end), (definition[0].start, definition[-1].end))

    def _listed(self, rest: list[_Token], is_in_brackets: bool) -> Iterator[list[_Token]]:
        """What commas separate, up to the closing bracket."""
        item: list[_Token] = []
        depth = 0
        for token in rest:
            depth += (token.text == "(") - (token.text == ")")
            if depth < 0:
                break
            if token.text == "," and not depth:
                yield item
                item = []
            else:
                item.append(token)
        if is_in_brackets and depth >= 0:
            raise self._unreadable_at(rest[-1].start if rest else len(self.text))
        yield item

    def _tokens(self, start: int, end: int) -> list[str]:
        """Keywords and names in one case and without quotes. Strings stay as they are."""
        first, last = (bisect_left(self._lexed, edge, key=lambda token: token.start) for edge in (start, end))
        return [each.text if each.text[0] == "'" else each.word.strip(_QUOTES) for each in self._lexed[first:last]]


def _statements(every: list[_Token]) -> Iterator[list[_Token]]:
    """A `;` between a trigger's or routine's BEGIN and END does not end it. A CREATE starts one, `;` or not."""
    statement: list[_Token] = []
    depth = 0
    for token, following in zip(every, [*every[1:], None], strict=False):
        if statement and (token.word == "create" or (token.text == ";" and depth <= 0)):
            yield statement
            statement, depth = [], 0
        if statement or token.text != ";":
            statement.append(token)
        if token.word == "end" and not (following and following.word in ("if", "loop", "while", "repeat")):
            depth -= 1
        elif token.word in ("begin", "case") and _is_routine(statement) and statement[-2].word != "end":
            depth += 1
    if statement:
        yield statement


def _is_routine(statement: list[_Token]) -> bool:
    kinds = (token.word for token in statement[:_MOST_MODIFIERS] if token.word in _OBJECTS)
    return statement[0].word == "create" and next(kinds, "") in ("trigger", "function", "procedure")


def _name(rest: list[_Token]) -> tuple[Name, _Token | None, list[_Token]]:
    """The name that these tokens start with, its last token, and what follows it."""
    first = next((at for at, token in enumerate(rest) if token.word not in _BEFORE_A_NAME), None)
    if first is None:
        return (), None, []
    last = first
    while last + 2 < len(rest) and rest[last + 1].text == ".":
        last += 2
    return tuple(token.text.strip(_QUOTES) for token in rest[first : last + 1 : 2]), rest[last], rest[last + 1 :]


def _is_index(words: list[str]) -> bool:
    """`KEY by_user (user_id)` is an index, and `key VARCHAR(64)` is a column."""
    if words[0] not in ("key", "index", "exclude"):
        return False
    return "using" in words[1:3] or words[1:2] == ["("] or (words[2:3] == ["("] and not "".join(words[3:4]).isdigit())
