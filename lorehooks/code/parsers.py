"""Loading a tree-sitter grammar from its wheel, and finding a tree's nodes and errors."""

import importlib.machinery
import importlib.util
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from types import ModuleType

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from lorehooks.base.errors import LoreError
from lorehooks.code.outline import GrammarNotInstalled

# A query finds nodes several times as fast as a loop does, but for a large grammar it is slow to compile.
NODES_BEFORE_A_QUERY = 30_000
_MOST_QUERIED = 2**16  # nodes in one tree: a query counts depth in 16 bits

_nodes_met: Counter[Language] = Counter()


@cache
def parser_for(package: str, entry: str = "language") -> Parser:
    if package not in sys.modules and not importlib.util.find_spec(package):
        raise GrammarNotInstalled(package)
    try:
        return Parser(Language(getattr(_binding(package), entry)()))
    except Exception as error:
        # Falling back to the whole-word rule would let deletions through unnoticed.
        raise LoreError(
            f"the grammar {package} failed to load: {error}",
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


def nodes_of_types(root: Node, types: Collection[str], grammar: Language) -> Iterator[Node]:
    """The named nodes of these types in the order of the source, each before those inside it."""
    _nodes_met[grammar] += root.descendant_count
    if _nodes_met[grammar] > NODES_BEFORE_A_QUERY and not root.has_error and root.descendant_count < _MOST_QUERIED:
        yield from (captures["node"][0] for _, captures in QueryCursor(_query(grammar, tuple(types))).matches(root))
        return
    pending = [root]  # a stack, as generated code can nest deeper than Python recurses
    while pending:
        node = pending.pop()
        if node.type in types:
            yield node
        if node.named_child_count:
            pending += node.named_children[::-1]


@cache
def _query(grammar: Language, types: tuple[str, ...]) -> Query:
    kinds = {name: kind for name in types if (kind := grammar.id_for_node_kind(name, True))}
    patterns = (f"({name}) @node" for name, kind in kinds.items() if grammar.node_kind_is_visible(kind))
    return Query(grammar, " ".join(patterns))


def errors_in(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error and not child.is_missing]
        # A missing token may be one that the tree does not show.
        if (node.has_error and not inner) or any(child.is_missing for child in node.children):
            yield node
        pending += inner
