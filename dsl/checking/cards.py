"""Checks card declarations, and makes their designs.

One declaration gives one design, or with `for`, one for each combination of its lists. They share its code, and so its
kind. A card that is declared inside another is a part of it, such as a move, and is added to the outer card's list of
that kind.
"""

from __future__ import annotations

from itertools import product
from math import prod

from rulebender.dsl import limits
from rulebender.dsl.checking import kinds
from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.declarations import Declarations
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    Constant,
    Design,
    Field,
    FieldRole,
    Kind,
    ListOf,
    Local,
    describe,
    fits,
    show,
    tree as t,
)

# What the names of a card's `for` stand for, in one of its designs.
Combination = dict[Local, Constant]


def declare_all(context: Context, declarations: Declarations) -> list[CardDeclaration]:
    """Gives every card its name and its kind, from the scripts and the sheets in the order in which they come."""
    cards = []
    for declaration in declarations.nodes:
        for node in _cards_in(context, declaration):
            kind = context.kind(node.kind)
            if not kind:
                context.lost.add(node.name.text)
                continue
            card = CardDeclaration(context, node, kind)
            cards.append(card)
            for design in card.designs:
                _enter(context, declarations, declaration, design)
    return cards


def _cards_in(context: Context, declaration: s.Node) -> list[s.Card]:
    if isinstance(declaration, s.Card):
        return [declaration]
    if not isinstance(declaration, s.Sheet):
        return []
    from rulebender.dsl.checking.sheet_rows import read_sheet  # most games have no sheet, and start sooner without

    try:
        return read_sheet(context, declaration)
    except RulesError as error:
        context.problems.found += error.diagnostics
        return []


def _enter(context: Context, declarations: Declarations, declaration: s.Node, design: Design) -> None:
    designs = context.program.designs
    earlier = designs.get(design.name)
    is_new_in_sheet = not earlier and isinstance(declaration, s.Sheet)  # a replacing sheet may also bring new cards
    if is_new_in_sheet or declarations.admit(declaration, design.span, f'"{design.name}"', earlier):
        designs[design.name] = design
    else:
        context.cards_declared_twice.add(design.name)


class CardDeclaration:
    """One declaration on its way through the rounds. Making it names its designs, and gives them their kind."""

    def __init__(self, context: Context, node: s.Card, parent: Kind) -> None:
        self.context = context
        self.node = node
        self.kind = parent
        if not all(map(_only_prints, node.members)):
            self.kind = Kind(parent.name, node.name.span, parent, card=node.name.text or parent.name)
            kinds.declare_members(context, self.kind, node.members)
        self.code = before_play(context, node.span)  # its scope holds the names of the card's `for`
        self.designs = self._make_designs()
        self.parts = []
        for member in node.members:
            if isinstance(member, s.Card) and (kind := context.kind(member.kind)):
                self.parts.append(CardDeclaration(context, member, kind))

    def _make_designs(self) -> dict[Design, Combination]:
        context = self.context
        name_span = self.node.name.span
        queries = [self.code.each(each) for each in self.node.each]
        for query in queries:
            if query.where or query.key:
                context.error(query.span, "a card's `for` takes a plain list")
        lists = [self._items(query) for query in queries]
        if prod(map(len, lists)) + len(context.program.designs) > limits.DESIGNS:
            context.error(name_span, f"this is over the limit of {limits.DESIGNS:,} designs")
            return {}

        name_text = self.code.text(self.node.name)
        locals_ = [query.local for query in queries]
        designs = {}
        for values in product(*lists):
            combination = dict(zip(locals_, values, strict=True))
            name = self._name(name_text, combination)
            if not name.strip():
                context.error(name_span, "a card needs a name")
            designs[Design(name, name_span, self.kind)] = combination
        return designs

    def _items(self, query: t.Query) -> tuple[Constant, ...]:
        items = constant(self.context, query.items)
        return items if isinstance(items, tuple) else ()

    def _name(self, text: t.Text, combination: Combination) -> str:
        name = ""
        for part in text.parts:
            if isinstance(part, str):
                name += part
            else:
                name += show(constant(self.context, part, combination)).replace("_", " ")
        return name

    def _printed_lines(self) -> list[s.Field]:
        fields = (member for member in self.node.members if isinstance(member, s.Field))
        return [field for field in fields if field.role is FieldRole.PRINTED]

    # ------------------------------------------------------------ the round of values

    def fill_in_printed_fields(self) -> None:
        if self.kind.card:
            kinds.set_defaults(self.context, self.kind, self.node.members)
        values = self._printed_values()
        for design, combination in self.designs.items():
            design.values = {field: constant(self.context, value, combination) for field, value in values.items()}
        for part in self.parts:
            part.fill_in_printed_fields()
            self._adopt(part)

    def _printed_values(self) -> dict[Field, t.Expression]:
        context = self.context
        fields = {field.name: field for field in self.kind.printable_fields()}
        values: dict[Field, t.Expression] = {}

        # A name of the card's `for` prints the field of that name, without a line that says so.
        for local in self.code.scope.frames[-1].locals.values():
            if field := fields.get(local.name):
                values[field] = self.code.fit(t.use_of(local), field.type)

        written = set()
        for line in self._printed_lines():
            if not line.value:
                continue
            word = line.name.name
            field = fields.get(word)
            if not field:
                context.unknown(line.name.span, word, f"{describe(self.kind)} has no printed `{word}`", fields)
                continue
            if field in written:
                context.error(line.name.span, f"`{word}` is printed twice")
            written.add(field)
            context.refer(line.name.span, field)
            values[field] = kinds.field_value(self.code, self.kind, line.value, field.type)
        return values

    def _adopt(self, part: CardDeclaration) -> None:
        """Adds a part's designs to the one printed list that can hold them."""
        lists = [field for field in self.kind.printable_fields() if _can_hold(field, part.kind)]
        if len(lists) != 1:
            amount = "more than one" if lists else "no"
            self.context.error(part.node.kind.span, f"{describe(self.kind)} has {amount} list of {part.kind.name}")
            return
        (field,) = lists
        for design in self.designs:
            listed = design.values.get(field)
            earlier = listed if isinstance(listed, tuple) else ()
            design.values[field] = (*earlier, *part.designs)

    # ------------------------------------------------------------ the round of code

    def check_code(self) -> None:
        """Checks the code, and that nothing is left unprinted."""
        if self.kind.card:
            kinds.check_code(self.context, self.kind, self.node.members)
        first_design = next(iter(self.designs), None)  # they all print the same fields
        if first_design and not self._may_have_lost_a_field():
            kinds.check_can_be_made(self.context, first_design)
        for part in self.parts:
            part.check_code()

    def _may_have_lost_a_field(self) -> bool:
        """Whether a line with an error may be where a missing field was meant to be printed."""
        known = {field.name for field in self.kind.printable_fields()}
        is_misspelt = any(line.name.name not in known for line in self._printed_lines())
        return is_misspelt or any(isinstance(member, s.Broken) for member in self.node.members)


def _only_prints(member: s.Member) -> bool:
    """A card whose members all only print values needs no kind of its own."""
    if isinstance(member, s.Field):
        return member.role is FieldRole.PRINTED and not member.type
    return isinstance(member, s.Card)


def _can_hold(field: Field, kind: Kind) -> bool:
    return isinstance(field.type, ListOf) and fits(kind, field.type.item)
