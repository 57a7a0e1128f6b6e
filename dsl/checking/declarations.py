"""All the declarations of a game, and the rule for which of them may take a name."""

from collections.abc import Iterator
from typing import Protocol, TypeVar

from rulebender.dsl.checking.context import Context
from rulebender.dsl.diagnostics import place
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.source import Span

N = TypeVar("N", bound=s.Node)
Named = TypeVar("Named", s.Param, s.Deck, s.Ending, s.Invariant, s.Metric, s.Strategy, s.Test)


class _Placed(Protocol):
    @property
    def span(self) -> Span: ...


class Declarations:
    """The declarations of all the files, with what is imported first. A `replace` is taken off and remembered."""

    def __init__(self, context: Context, nodes: list[s.Node]) -> None:
        self._context = context
        self.nodes = [node.declaration if isinstance(node, s.Replace) else node for node in nodes]
        # By identity, since comparing nodes would go through all of their code.
        self._replacing = {id(node.declaration) for node in nodes if isinstance(node, s.Replace)}

    def all(self, sort: type[N]) -> Iterator[N]:
        return (node for node in self.nodes if isinstance(node, sort))

    def latest(self, sort: type[Named]) -> dict[str, Named]:
        """The declaration that holds for each name: the first, or the last that replaces it."""
        found: dict[str, Named] = {}
        for node in self.all(sort):
            name = node.name.text if isinstance(node.name, s.String) else node.name.name
            earlier = found[name].name if name in found else None
            if self.admit(node, node.name.span, f"`{name}`", earlier):
                found[name] = node
        return found

    def says_replace(self, node: s.Node) -> bool:
        return id(node) in self._replacing

    def admit(self, node: s.Node, span: Span, quoted_name: str, earlier: _Placed | None) -> bool:
        """Whether a declaration may take its name from what had it `earlier`. It must say `replace` just if so."""
        says_replace = self.says_replace(node)
        if earlier and not says_replace:
            self._refuse(node, span, quoted_name, earlier.span)
            return False
        if says_replace and not earlier and quoted_name.strip('`"') not in self._context.lost:
            self._context.error(span, f"there is no earlier {quoted_name} to replace")
        return True

    def _refuse(self, node: s.Node, span: Span, quoted_name: str, earlier: Span) -> None:
        taken = "built in" if earlier.source is prelude() else f"already declared at {place(earlier)}"
        can_be_replaced = not isinstance(node, s.Kind | s.Enum | s.Grid | s.Field)
        hint = "write `replace` before it to replace it" if can_be_replaced else ""
        if isinstance(node, s.Sheet):
            hint = _advice_for_a_row(node, span, earlier)
        self._context.error(span, f"{quoted_name} is {taken}", hint)


def _advice_for_a_row(sheet: s.Sheet, span: Span, earlier: Span) -> str:
    if span.source.path == earlier.source.path:
        return "give each row a name of its own; for more of one card, keep one row and use a `copies` column"
    return f"rename this card, or write `replace` before `cards` at {place(sheet.span)} to replace the earlier one"
