"""What one rule of grammar.lark matched, sorted out for the function that builds its node.

Lark hands over a flat list of children, in which an optional part that is missing leaves no gap. Reading that by
position is fragile. So the children are sorted into keywords, nodes and clauses. A clause is a part such as `says
"..."` that has a rule of its own, and is asked for by that rule's name.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import define, frozen

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.source import Span


@frozen
class Clause(s.Node):
    """An optional part of a larger rule. It lives only until that rule's node is built."""

    rule: str
    value: Any


@frozen
class Body(s.Node):
    """A block, as a node, until the node that it belongs to is built."""

    statements: s.Block


@define
class Parts:
    """`words` are the keywords and punctuation. The grammar fixes the types of the `nodes`, which mypy cannot know."""

    span: Span
    words: list[str]
    nodes: list[Any]
    clauses: dict[str, Any]

    @property
    def first(self) -> Any:
        return self.nodes[0]

    @property
    def last(self) -> Any:
        return self.nodes[-1]

    @property
    def keyword(self) -> str:
        """The first of the words."""
        return self.words[0]

    @property
    def body(self) -> s.Block:
        """The statements of the block that ends the rule."""
        body: Body = self.last
        return body.statements

    def padded(self, count: int) -> list[Any]:
        """The first nodes, with None for each that is missing at the end."""
        return [*self.nodes, *[None] * count][:count]

    def all(self, *types: type) -> tuple[Any, ...]:
        return tuple(node for node in self.nodes if isinstance(node, types))

    def clause(self, rule: str, default: Any = None) -> Any:
        return self.clauses.get(rule, default)


Builder = Callable[[Parts], s.Node]
B = TypeVar("B", bound=Builder)


class Builders(dict[str, Builder]):
    """The function that builds the node of each rule or alias, by the name that the grammar gives it."""

    def of(self, *rules: str) -> Callable[[B], B]:
        """A decorator for the builder of these rules."""

        def register(builder: B) -> B:
            for rule in rules:
                self[rule] = builder
            return builder

        return register

    def add_clauses(self, *rules: str) -> None:
        """Makes these rules clauses, each with its one node as its value."""
        for rule in rules:
            self[rule] = _clause_builder(rule)


def _clause_builder(rule: str) -> Builder:
    return lambda parts: Clause(parts.span, rule, parts.first)
