"""The reader for programming languages: a tree-sitter grammar, and its table in `languages/`."""

import importlib.machinery
import importlib.util
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from types import ModuleType

import tree_sitter
from tree_sitter import Node

from lorehooks.base.errors import LoreError
from lorehooks.base.model import Name, Site
from lorehooks.code.fingerprint import body_of
from lorehooks.code.grammar import Language, child_of
from lorehooks.code.headers import BareCode, Versions
from lorehooks.code.outline import FUNCTIONS, VALUES, Body, Outline, Span, character_spans, main_of
from lorehooks.code.walk import Declaration, walk

_versions = lru_cache(1)(Versions)  # the names of one file are asked about in a row
_BEFORE_A_CALL = re.compile(rb"\b(?:return|await|yield|throw|new)[ \t]+\Z")


class SyntaxOutline(Outline):
    has_reader = True

    def __init__(self, path: str, text: str, tables: Sequence[str]) -> None:
        super().__init__(path, text)
        parses = []
        for language, root in _parses(tables, text.encode()):
            parses.append((language, root))
            if not root.has_error:
                break
        self.language, self._root = min(parses, key=lambda parse: _damage(parse[1]))
        self.has_error = self._root.has_error
        self.errors = {b"".join((node.text or b"").split()) for node in _errors(self._root)}
        self._bodies: dict[Name, Body] = {}
        self._found, self._aliases = walk(self._root, self.language)

    @cached_property
    def declarations(self) -> dict[Name, list[Declaration]]:
        if not self.has_error:
            return self._found
        source = self.text.encode()
        real = {name: [d for d in each if not _is_call(d, source)] for name, each in self._found.items()}
        return {name: each for name, each in real.items() if each}

    def main(self, name: Name) -> Sequence[Declaration]:
        return main_of(self.declarations[name])

    def site(self, name: Name) -> Site:
        at = self.main(name)[0].at
        row, column = at.start_point
        line = self._lines[row]
        width = len((at.text or b"").decode(errors="replace").partition("\n")[0])
        return Site(self.path, row + 1, line, len(line.encode()[:column].decode(errors="ignore")), width)

    def body(self, name: Name) -> Body:
        if name not in self._bodies:
            self._bodies[name] = body_of([n for each in self.main(name) for n in each.nodes], name, self.language)
        return self._bodies[name]

    def inner_body(self, name: Name) -> Body:
        blocks = [block for each in self.main(name) if each.kind in FUNCTIONS and (block := _block(each))]
        return body_of(blocks, name, self.language) if blocks else self.body(name)

    @cached_property
    def _span(self) -> Callable[[int, int], Span]:
        return character_spans(self.text)

    def spans(self, name: Name) -> list[Span]:
        return [self._span(each.nodes[0].start_byte, each.nodes[-1].end_byte) for each in self.main(name)]

    def comments(self) -> list[Span]:
        remarks, spans, pending = self.language.remarks, [], self._root.named_children[::-1]
        while pending:
            node = pending.pop()
            if "comment" in node.type or (node.type in remarks and remarks[node.type](node)):
                spans.append(self._span(node.start_byte, node.end_byte))
            else:
                pending += reversed(node.named_children)
        return spans

    def value(self, name: Name) -> str | None:
        if self.kind(name) not in (*VALUES, "enum member", "macro"):
            return None
        assigned = filter(None, map(_assigned, self.main(name)))
        values = (self._on_one_line([self._span(nodes[0].start_byte, nodes[-1].end_byte)]) for nodes in assigned)
        return ", ".join(dict.fromkeys(values)) or None

    def is_hidden_in(self, other: Outline, name: Name) -> bool:
        # Errors that did not hide it before do not hide it now: some valid code is beyond a grammar.
        if not (isinstance(other, SyntaxOutline) and other.has_error) or other.errors == self.errors:
            return False
        return _versions(self, other).keep_header(name)

    def loses_header_in(self, other: Outline, word: str) -> bool:
        return (
            isinstance(other, SyntaxOutline)
            and BareCode(self).has_header(word)
            and not BareCode(other).has_header(word)
        )

    def _respellings(self, symbol: Name) -> Iterator[Name]:
        parts = [part for each in symbol for part in each.split("\\") if part]
        spellings = [(*(part for part in parts[:-1] if part not in self.language.fillers), *parts[-1:])]
        for alias, meaning in self._aliases:
            spellings += [
                meaning + spelling[length:]
                for spelling in spellings
                for length in range(1, min(len(alias) + 1, len(spelling)))
                if spelling[:length] == alias[-length:] and meaning + spelling[length:] not in spellings
            ]
        return filter(None, spellings)

    def functions_around(self, byte: int) -> Iterator[Declaration]:
        """The functions whose code has this byte past their name."""
        node = self._root.descendant_for_byte_range(byte, byte + 1)
        while node:
            if (function := self._functions.get(node)) and function.at.end_byte <= byte:
                yield function
            node = node.parent

    @cached_property
    def _functions(self) -> dict[Node, Declaration]:
        return {d.nodes[-1]: d for each in self.declarations.values() for d in each if d.kind in FUNCTIONS}


@cache
def load(table: str) -> tuple[Language, tree_sitter.Parser]:
    module, _, name = table.partition(".")
    language: Language = getattr(importlib.import_module(f"lorehooks.code.languages.{module}"), name)
    try:
        grammar = getattr(_binding(language.package), language.entry)()
        return language, tree_sitter.Parser(tree_sitter.Language(grammar))
    except Exception as error:
        # Falling back to the whole-word rule would let deletions through unnoticed.
        raise LoreError(
            f"the grammar {language.package} failed to load: {error}",
            "reinstall lorehooks (under pre-commit, run `pre-commit clean`)",
        ) from error


def _binding(package: str) -> ModuleType:
    """A wheel's compiled module alone: importing its `__init__` puts the agent's Edit hook over its speed target."""
    spec = importlib.util.find_spec(package)
    folders = spec.submodule_search_locations if spec else None
    compiled = importlib.machinery.PathFinder.find_spec(f"{package}._binding", folders) if folders else None
    if not (compiled and compiled.loader):
        return importlib.import_module(package)
    module = importlib.util.module_from_spec(compiled)
    compiled.loader.exec_module(module)
    return module


def _parses(tables: Sequence[str], text: bytes) -> Iterator[tuple[Language, Node]]:
    for language, parser in map(load, tables):
        source = language.prepare(text) if language.prepare else text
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


def _assigned(declaration: Declaration) -> list[Node]:
    """The nodes of the value: the nearest that the grammar calls so, or that follow an `=`."""
    node = declaration.at
    while node != declaration.nodes[-1] and node.parent:
        name_end, node = node.end_byte, node.parent
        later = [child for child in node.children if child.start_byte >= name_end and not child.is_extra]
        types = [child.type for child in later]
        if "=" in types:
            return list(takewhile(lambda child: child.type not in (",", ";"), later[types.index("=") + 1 :]))
        if (value := node.child_by_field_name("value")) and value in later:
            return [value]
    return []


def _errors(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error and not child.is_missing]
        # A missing token may be one that the tree does not show.
        if (node.has_error and not inner) or any(child.is_missing for child in node.children):
            yield node
        pending += inner


def _damage(root: Node) -> int:
    return sum(1 + (node.end_byte - node.start_byte if node.is_error else 0) for node in _errors(root))
