"""One parsed file: where it has a name, and which of its symbols a place belongs to."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from lorehooks.base.model import Name
from lorehooks.code.grammar import code_in
from lorehooks.code.outline import FUNCTIONS
from lorehooks.code.syntax import SyntaxOutline

_PARTS_OF_A_TYPE = ("field", "enum member")


class Source:
    def __init__(self, outline: SyntaxOutline, *, is_old: bool = False) -> None:
        self.path = outline.path
        self.outline = outline
        self.root = outline._root
        self.data = outline.text.encode()
        self.is_old = is_old  # from before the change, and read only for what the change removes
        self._tokens: dict[str, list[Node]] = {}

    def tokens(self, word: str) -> list[Node]:
        """The smallest node at each place where the text has this whole word, be it in a comment or a string."""
        if word not in self._tokens:
            literal = re.escape(word.encode())
            # The word comes first, as a pattern that starts with a look-behind is far slower.
            matches = re.finditer(rb"%b(?![\w$])(?<![\w$]%b)" % (literal, literal), self.data)
            nodes = (self.root.descendant_for_byte_range(*match.span()) for match in matches)
            self._tokens[word] = list(dict.fromkeys(filter(None, nodes)))
        return self._tokens[word]

    def identifiers(self, word: str) -> list[Node]:
        size = len(word.encode())
        return [node for node in self.tokens(word) if "identifier" in node.type and len(node.text or b"") == size]

    @cached_property
    def symbols(self) -> list[Name]:
        """The declarations that other code can use: not those in a function, nor those that only carry a name."""
        return [name for name in self.outline.declarations if self._is_symbol(name)]

    def _is_symbol(self, name: Name) -> bool:
        outline = self.outline
        if outline.main(name)[0].weak:
            return False
        at = outline.main(name)[0].at
        owners = (name[:size] for size in range(1, len(name)) if name[:size] in outline.declarations)
        around = (each for owner in owners for each in outline.main(owner) if each.kind in FUNCTIONS)
        return not any(contains(function.nodes[-1], at) for function in around)

    @cached_property
    def _names(self) -> dict[int, Name]:
        """By where each is written. A local namesake of a symbol is not that symbol."""
        outline = self.outline
        return {each.at.start_byte: name for name in outline.declarations for each in outline.main(name)}

    def name_at(self, at: Node) -> Name | None:
        """The qualified name that is declared by this very token."""
        return self._names.get(at.start_byte)

    @cached_property
    def _holders(self) -> dict[Node, Name]:
        holders: dict[Node, Name] = {}
        for name in self.symbols:
            is_part = self.outline.kind(name) in _PARTS_OF_A_TYPE and name[:-1] in self.outline.declarations
            if not is_part:
                for declaration in self.outline.main(name):
                    for node in declaration.nodes:
                        holders.setdefault(node, name)
        return holders

    def holder(self, node: Node) -> Name:
        """The innermost symbol whose code has this node. A field counts as its type. Empty outside every symbol."""
        return next((self._holders[each] for each in (node, *ancestors(node)) if each in self._holders), ())


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def nearest(node: Node, *types: str) -> Node | None:
    return next((each for each in ancestors(node) if each.type in types), None)


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def field(node: Node | None, *names: str) -> Node | None:
    """The child in the first of these fields that the node has."""
    for name in names:
        if node and (child := node.child_by_field_name(name)):
            return child
    return None


def children(node: Node | None) -> list[Node]:
    return code_in(node) if node else []


def first_child(node: Node | None) -> Node | None:
    return next(iter(children(node)), None)


def type_of(node: Node | None) -> str:
    return node.type if node else ""


def spelling(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
