"""The vocabulary in which a language's table is written."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from lorehooks.model import Name
from lorehooks.text import composed

FUNCTIONS = frozenset(("function", "method"))
VALUES = frozenset(("variable", "constant", "field"))
# Any other kind (class, type, enum, namespace, ...) holds members. These two declare nothing themselves:
SCOPE = "scope"  # only qualifies what is inside, as Rust's `impl` does
CLOSURE = "closure"  # an unnamed function


class Scope(NamedTuple):
    """Where a node is."""

    name: Name = ()
    owner: Name = ()  # the nearest enclosing type
    local: bool = False  # in a function, where variables are not declarations
    weak: bool = False


class Found(NamedTuple):
    """A declaration that a rule sees in a node."""

    name: Name  # below the enclosing scope
    at: Node  # the name in the source
    kind: str
    span: Node | None = None  # its code, if not the node itself
    within: Name | None = None  # its qualifier, if not the enclosing scope
    weak: bool = False  # it only carries the name, as `self.x = 1` does; see `Outline.surviving`


Rule = Callable[[Node, Scope], Iterable[Found]]


class Language(NamedTuple):
    package: str  # the grammar's wheel, as imported
    rules: Mapping[str, Rule]  # by node type
    entry: str = "language"
    # Nodes that a formatter adds or drops without changing the meaning. Their children still count.
    layout: frozenset[str] = frozenset(("parenthesized_expression",))
    # Nodes before a declaration that belong to it, such as attributes.
    prefixes: frozenset[str] = frozenset()
    # Comments that the grammar does not call comments, such as docstrings: a test for each node type.
    remarks: Mapping[str, Callable[[Node], bool]] = {}


def text_of(node: Node) -> str:
    return composed((node.text or b"").decode(errors="replace"))


def found(at: Node, kind: str, span: Node | None = None, within: Name | None = None, weak: bool = False) -> Found:
    return Found((text_of(at),), at, kind, span, within, weak)


def named(kind: str, field: str = "name") -> Rule:
    """The rule for a node that declares what is in one of its fields."""

    def rule(node: Node, scope: Scope) -> Iterator[Found]:
        return (found(name, kind) for name in node.children_by_field_name(field) if name.is_named)

    return rule


def closure(node: Node, scope: Scope) -> Iterator[Found]:
    yield Found((), node, CLOSURE)
