"""One file's declarations, by qualified name."""

import re
from collections import deque
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from lorehooks.base.model import Name, Site
from lorehooks.base.text import composed, plain_text
from lorehooks.code.fingerprint import Body, body_of
from lorehooks.code.grammar import FUNCTIONS, Language, child_of
from lorehooks.code.registry import load, tables_for
from lorehooks.code.walk import Contents, Declaration, walk

_SIGILS = "#$@"
_BEFORE_A_CALL = re.compile(rb"\b(?:return|await|yield|throw|new)[ \t]+\Z")


class Outline:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.text = composed(plain_text(data))
        self.language: Language | None = None
        self._root: Node | None = None
        self._bodies: dict[Name, Body] = {}
        for language, root in _readings(path, self.text):
            if self._root is None or not root.has_error or _damage(root) < _damage(self._root):
                self.language, self._root = language, root
            if not root.has_error:
                break

    @property
    def has_error(self) -> bool:
        return self._root is not None and self._root.has_error

    @cached_property
    def errors(self) -> set[bytes]:
        """The code that the grammar could not read, to tell old errors from new."""
        return {b"".join((node.text or b"").split()) for node in _errors(self._root)} if self._root else set()

    @cached_property
    def _contents(self) -> Contents:
        return walk(self._root, self.language) if self._root and self.language else Contents({}, [])

    @cached_property
    def declarations(self) -> dict[Name, list[Declaration]]:
        """Overloads and redefinitions share a name."""
        declarations = self._contents.declarations
        if not self.has_error:
            return declarations
        source = self.text.encode()
        real = {name: [d for d in each if not _is_call(d, source)] for name, each in declarations.items()}
        return {name: each for name, each in real.items() if each}

    @cached_property
    def _by_last_part(self) -> dict[str, list[Name]]:
        names: dict[str, list[Name]] = {}
        for name in self.declarations:
            names.setdefault(_bare(name[-1]), []).append(name)
        return names

    def namesakes(self, last_part: str) -> list[Name]:
        return self._by_last_part.get(_bare(last_part), [])

    def resolve(self, symbol: Name) -> list[Name]:
        """The names that a touch means: an exact one first, else any that end so, with or without a sigil."""
        names = self._ending_in(symbol)
        return names or next(filter(None, map(self._ending_in, self._respellings(symbol))), [])

    def _respellings(self, symbol: Name) -> Iterator[Name]:
        """The name without the qualifiers that names leave out, such as a package."""
        fillers = self.language.fillers if self.language else ()
        parts = [part for each in symbol for part in each.split("\\") if part]
        spellings = [(*(part for part in parts[:-1] if part not in fillers), *parts[-1:])]
        for alias, meaning in self._contents.aliases:
            spellings += [
                meaning + spelling[length:]
                for spelling in spellings
                for length in range(1, min(len(alias) + 1, len(spelling)))
                if spelling[:length] == alias[-length:] and meaning + spelling[length:] not in spellings
            ]
        return filter(None, spellings)

    def _ending_in(self, symbol: Name) -> list[Name]:
        if symbol in self.declarations:
            return [symbol]
        alike = self.namesakes(symbol[-1])
        ending = [name for name in alike if name[-len(symbol) :] == symbol]
        return ending or [name for name in alike if name[-len(symbol) : -1] == symbol[:-1]]

    @cached_property
    def _by_owner(self) -> dict[Name, list[Name]]:
        names: dict[Name, list[Name]] = {}
        for name in self.declarations:
            names.setdefault(name[:-1], []).append(name)
        return names

    def members(self, owner: Name) -> list[Name]:
        return self._by_owner.get(owner, [])

    def main(self, name: Name) -> list[Declaration]:
        """A name's declarations, without those that only carry the name where there is a real one."""
        every = self.declarations[name]
        real = [each for each in every if not each.weak]
        return real or (every if every[0].kind in FUNCTIONS else every[:1])  # prototypes may be overloaded

    def surviving(self, name: Name, before: "Outline") -> bool:
        """Whether a declaration of an earlier version of the file is still here.

        A weak namesake that was there all along does not stand in for it, unless both are the same field.
        """
        if name not in self.declarations:
            return False
        was, now = before.main(name)[0], self.main(name)[0]
        if was.weak or not now.weak or was.kind == now.kind == "field":
            return True
        return not any(each.weak for each in before.declarations[name])

    def kind(self, name: Name) -> str:
        return self.main(name)[0].kind

    def body(self, name: Name) -> Body:
        if name not in self._bodies:
            assert self.language
            self._bodies[name] = body_of([n for each in self.main(name) for n in each.nodes], name, self.language)
        return self._bodies[name]

    def inner_body(self, name: Name) -> Body:
        """A function's code without its header. For anything else, all of its code."""
        assert self.language
        blocks = [block for each in self.main(name) if each.kind in FUNCTIONS and (block := _block(each))]
        return body_of(blocks, name, self.language) if blocks else self.body(name)

    def enclosing(self, line: int) -> list[Name]:
        """The declarations around a line, innermost first."""
        around = [(len(d.lines), d.name) for each in self.declarations.values() for d in each if line in d.lines]
        return list(dict.fromkeys(name for _, name in sorted(around, key=lambda pair: (pair[0], -len(pair[1])))))

    def functions_around(self, byte: int) -> Iterator[Declaration]:
        """The functions whose code has this byte past their name."""
        node = self._root.descendant_for_byte_range(byte, byte + 1) if self._root else None
        while node:
            if (function := self._functions.get(node)) and function.at.end_byte <= byte:
                yield function
            node = node.parent

    @cached_property
    def _functions(self) -> dict[Node, Declaration]:
        return {d.nodes[-1]: d for each in self.declarations.values() for d in each if d.kind in FUNCTIONS}

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def site(self, name: Name) -> Site:
        at = self.main(name)[0].at
        row, column = at.start_point
        line = self._lines[row]
        width = len((at.text or b"").decode(errors="replace").partition("\n")[0])
        return Site(self.path, row + 1, line, len(line.encode()[:column].decode(errors="ignore")), width)

    def word_site(self, word: str) -> Site | None:
        """Where the text first has this whole word."""
        pattern = re.escape(word)
        if not word.isidentifier():  # `operator==` may have a space in it, and `attr_writer :a` declares `a=`
            pattern = re.sub(r"^operator(?=\W)", r"operator\\s*", pattern)
            pattern = re.sub(r"(?<=\w)=$", "=?", pattern)
        match = re.search(rf"(?<![\w$]){pattern}(?![\w$])", self.text)
        if not match:
            return None
        row = self.text.count("\n", 0, match.start())
        column = match.start() - self.text.rfind("\n", 0, match.start()) - 1
        return Site(self.path, row + 1, self._lines[row], column, len(word))


def _readings(path: str, text: str) -> Iterator[tuple[Language, Node]]:
    for table in tables_for(path, text):
        language, parser = load(table)
        source = language.prepare(text.encode()) if language.prepare else text.encode()
        yield language, parser.parse(source).root_node
        if language.repair and (repaired := language.repair(source)) != source:
            yield language, parser.parse(repaired).root_node


def _is_call(declaration: Declaration, source: bytes) -> bool:
    """After an error, a grammar may read `await f();` as a function `f` whose type is `await`."""
    start = declaration.at.start_byte
    return declaration.kind in FUNCTIONS and bool(_BEFORE_A_CALL.search(source, max(0, start - 20), start))


def _block(function: Declaration) -> Node | None:
    """The outermost body in a function's node, which may wrap it in a decorator, template or assignment."""
    pending = deque(function.nodes[-1:])
    while pending:
        node = pending.popleft()
        if block := node.child_by_field_name("body") or child_of(node, "function_body", "arrow_expression_clause"):
            return block
        pending += node.named_children
    return None


def _bare(part: str) -> str:
    return part.lstrip(_SIGILS).replace(" ", "")


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error and not child.is_missing]
        # A missing token may be one that the tree does not show.
        if (node.has_error and not inner) or any(child.is_missing for child in node.children):
            yield node
        pending += inner


def _damage(root: Node) -> int:
    return sum(1 + (node.end_byte - node.start_byte if node.is_error else 0) for node in _errors(root))
