"""Checks expressions, and says what fits where.

Types mostly flow upwards, from the parts to the whole. A `hint` flows down, because a few things mean nothing alone: a
bare member that two enums have, and quoted words that may be text or a card's name. A hint settles those and is never
enforced. `expect` is what enforces a type.

Names are looked up in `names`, calls in `calls`, and operators in `operators`. Those take the checker as `code`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from attrs import evolve

from rulebender.dsl import limits
from rulebender.dsl.checking import calls, keyed_fields, names, operators
from rulebender.dsl.checking.context import placeholder
from rulebender.dsl.checking.scope import Scope
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    TEXT,
    UNKNOWN,
    VOID,
    ChoiceForm,
    Enum,
    Kind,
    ListOf,
    Local,
    Operator,
    SeenBy,
    Type,
    ZoneOf,
    common,
    describe,
    fits,
    item_of,
    tree as t,
)
from rulebender.dsl.source import Span


class ExpressionChecker:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.context = scope.context
        self.program = scope.context.program
        self.error = scope.context.error
        self.thing = self.program.kinds["Thing"]
        self.player = self.program.kinds["Player"]

    # ------------------------------------------------------------ ways to ask for an expression

    def check(self, node: s.Expression, hint: Type | None = None) -> t.Expression:
        """An expression that gives a value, of whatever type."""
        checked = self.action(node, hint)
        if checked.type is VOID:
            return self.error(node.span, f"`{node.span.text}` does something, but gives nothing to use")
        return checked

    def action(self, node: s.Expression, hint: Type | None = None) -> t.Expression:
        """An expression that may give nothing, like the call of an effect."""
        checked = self._nested(node, hint)
        if keyed_fields.lacks_keys(checked):
            return keyed_fields.without_keys(self, checked)
        return checked

    def _nested(self, node: s.Expression, hint: Type | None = None) -> t.Expression:
        if self.scope.depth >= limits.NESTING:
            return self.error(node.span, f"this is nested over the limit of {limits.NESTING}", "name a part with `let`")
        self.scope.depth += 1
        checked = self._expression(node, hint)
        self.scope.depth -= 1
        return checked

    def expect(self, node: s.Expression, wanted: Type) -> t.Expression:
        return self.fit(self.check(node, wanted), wanted)

    def expect_if_given(self, node: s.Expression | None, wanted: Type) -> t.Expression | None:
        return self.expect(node, wanted) if node else None

    def items(self, node: s.Expression, item_hint: Type | None = None) -> t.Expression:
        """A list of anything. A zone becomes the list of its contents."""
        hint = ListOf(item_hint) if item_hint else None
        return self.fit(self.check(node, hint), ListOf(UNKNOWN))

    def things(self, node: s.Expression, kind: Type) -> t.Expression:
        """One thing of a kind, or a list of them."""
        value = self.listed(self.check(node, kind))
        wanted = ListOf(kind) if isinstance(value.type, ListOf) else kind
        return self.fit(value, wanted)

    def zone(self, node: s.Expression) -> t.Expression:
        return self.fit(self.check(node), ZoneOf(self.thing))

    def kind_held_by(self, zone: t.Expression) -> Type:
        return self.thing if zone.type is UNKNOWN else item_of(zone.type)

    def text(self, node: s.String) -> t.Text:
        """Text that may show values in braces."""
        with self.purely("text"):
            parts = tuple(part if isinstance(part, str) else self.check(part) for part in node.parts)
        return t.Text(node.span, parts)

    # ------------------------------------------------------------ what fits where

    def fit(self, value: t.Expression, wanted: Type) -> t.Expression:
        if isinstance(wanted, ListOf):
            value = self.listed(value)
        if fits(value.type, wanted):
            return value
        message = f"this is {describe(value.type)}, but {describe(wanted)} is needed"
        return self.error(value.span, message, _how_to_fit(value.type, wanted))

    def listed(self, value: t.Expression) -> t.Expression:
        """A zone as the list of its contents. Anything else stays as it is."""
        if isinstance(value.type, ZoneOf):
            return t.Apply(value.span, ListOf(value.type.item), Operator.CONTENTS, (value,))
        return value

    def on_table(self, things: t.Expression) -> t.Expression:
        """Refuses a design where only a thing on the table will do."""
        if t.is_design(things):
            hint = f"`create` one, or write `the {things.span.text}`"
            return self.error(things.span, "this is a design, not a thing on the table", hint)
        return things

    def single(self, value: t.Expression) -> t.Expression:
        """Refuses a list as the item of a list."""
        if not isinstance(value.type, ListOf):
            return value
        hint = "a query needs no square brackets" if isinstance(value, t.Query) else "join lists with `+`"
        return self.error(value.span, "a list cannot hold lists", hint)

    # ------------------------------------------------------------ where nothing may change

    def changes_game(self, span: Span, deed: str) -> None:
        """Notes that the code here changes the game or asks, which is an error where the scope is pure."""
        if self.scope.pure:
            self.error(span, f"{self.scope.pure} cannot {deed}", "only effects and hooks change the game or ask")

    @contextmanager
    def purely(self, what: str) -> Iterator[None]:
        """Within this, nothing may change. An error names the outermost reason."""
        outer = self.scope.pure
        self.scope.pure = outer or what
        yield
        self.scope.pure = outer

    # ------------------------------------------------------------ each sort of expression

    def _expression(self, node: s.Expression, hint: Type | None) -> t.Expression:
        match node:
            case s.Number():
                return t.Const(node.span, INT, node.value)
            case s.String():
                return self._string(node, hint)
            case s.Name():
                return names.name(self, node, hint)
            case s.Attribute():
                return names.attribute(self, self.check(node.thing), node.name, node.span)
            case s.Call():
                return calls.call(self, node)
            case s.Operator():
                return operators.operator(self, node, hint)
            case s.Index():
                return self._index(node)
            case s.ListOf():
                return self._list(node, item_of(hint))
            case s.Every():
                return self._every(node)
            case s.Query():
                return self._query(node, node.each, hint)
            case s.Choice():
                return self._choice(node, hint)
            case s.Create():
                return self._create(node)
            case _:
                assert_never(node)

    def _string(self, node: s.String, hint: Type | None) -> t.Expression:
        """Quoted words are a card if there is one of that name, unless text is wanted."""
        if not all(isinstance(part, str) for part in node.parts):
            return self.error(node.span, "only labels, prompts and the log can show values in braces")
        design = self.program.designs.get(node.text)
        if design and hint is not TEXT:
            self.context.refer(node.span, design)
            return t.Const(node.span, design.kind, design)
        if isinstance(hint, Kind):
            message = f'there is no card named "{node.text}"'
            return self.context.unknown(node.span, node.text, message, self.program.designs)
        return t.Const(node.span, TEXT, node.text)

    def _list(self, node: s.ListOf, item_hint: Type) -> t.Expression:
        item_type: Type = UNKNOWN
        items = []
        for written in node.items:
            hint = item_type if item_hint is UNKNOWN else item_hint
            item = self.single(self.check(written, hint))
            items.append(item)
            item_type = self.common_type(item_type, item)
        return t.Apply(node.span, ListOf(item_type), Operator.LIST, tuple(items))

    def common_type(self, so_far: Type, value: t.Expression) -> Type:
        """The narrowest type that holds both. If there is none, the value is at fault."""
        return common(so_far, value.type) or self.fit(value, so_far).type

    def _index(self, node: s.Index) -> t.Expression:
        is_named = isinstance(node.items, s.Name | s.Attribute)
        indexed = self._nested(node.items) if is_named else self.check(node.items)
        if keyed_fields.lacks_keys(indexed):
            return keyed_fields.with_keys(self, indexed, node)
        items = self.fit(indexed, ListOf(UNKNOWN))
        if items.type is UNKNOWN:  # it may have been meant to have keys, so nothing is known of the brackets
            for index in node.indexes:
                self.check(index)
            return placeholder(node.span)

        indexes = tuple(self.expect(index, INT) for index in node.indexes)
        if len(indexes) == 1:
            (position,) = indexes
            if isinstance(position, t.Const) and isinstance(position.value, int) and position.value < 1:
                self.error(position.span, "positions count from 1", "`first(...)` and `last(...)` give the ends")
            return t.Apply(node.span, item_of(items.type), Operator.AT, (items, position))
        if isinstance(items, t.Cells):
            return t.Cells(node.span, items.grid.kind, items.grid, indexes)
        return self.error(node.span, "only a grid takes a column and a row")

    def _every(self, node: s.Every) -> t.Expression:
        enum = self.program.enums.get(node.kind.name)
        if enum and not node.within:
            self.context.refer(node.kind.span, enum)
            return t.Const(node.span, ListOf(enum), tuple(enum.members.values()))
        kind = self.context.kind(node.kind)
        if not kind:
            return placeholder(node.span)
        if not node.within:
            return t.Every(node.span, ListOf(kind), kind, node.printed)

        # `every Hero in hand` is short for `card in hand where card is Hero`.
        items = self.expect(node.within, ListOf(self.thing))
        local = Local("", node.span, item_of(items.type))
        where = operators.is_kind(self, t.use_of(local), kind, node.span)
        return t.Query(node.span, ListOf(kind), local, items, where)

    def each(self, node: s.Each) -> t.Query:
        """The `for` of a query or a loop. Its name is declared in the current frame."""
        items = self.items(node.items)
        local = self.scope.declare(Local(node.name.name, node.name.span, item_of(items.type)))
        with self.purely("a query"), self.scope.looping(node.span):
            where = self.expect_if_given(node.where, BOOL)
            self.scope.learn(where)
            key = self.rank(node.key) if node.key else None
        item_type = local.type
        if where:
            item_type = self.scope.use(node.span, local).type  # the `where` may have narrowed it
        return t.Query(node.span, ListOf(item_type), local, items, where, node.ranking, key)

    def rank(self, node: s.Expression) -> t.Expression:
        """What items are put in order by: a number, or a member of an enum."""
        key = self.check(node)
        return key if isinstance(key.type, Enum) else self.fit(key, INT)

    def _query(self, node: s.Query, each: tuple[s.Each, ...], hint: Type | None) -> t.Expression:
        """A query with several `for`s becomes a query whose result is the query of the others."""
        outermost, *inner = each
        with self.scope.block():
            query = evolve(self.each(outermost), span=node.span)
            if not node.result:
                return query
            with self.purely("a query"), self.scope.looping(node.span):
                if inner:
                    lists = self._query(node, tuple(inner), hint)
                    return evolve(query, type=lists.type, result=lists)
                result = self.single(self.check(node.result, item_of(hint)))
            return evolve(query, type=ListOf(result.type), result=result)

    def _choice(self, node: s.Choice, hint: Type | None) -> t.Expression:
        self.changes_game(node.span, "ask a player")
        player = self.expect(node.player, self.player)
        amount = self.expect_if_given(node.amount, INT)
        items = None
        if node.items:
            item_hint = hint.item if isinstance(hint, ListOf) else hint
            with self.purely("a list of options"):
                items = self.items(node.items, item_hint)
        prompt = self.text(node.prompt) if node.prompt else None

        type_ = _answer_type(node.form, items)
        can_be_none = isinstance(type_, Kind | Enum) or type_ is UNKNOWN
        if node.form is ChoiceForm.MAY and not can_be_none:
            self.error(node.span, f"`may choose` gives `none` for no answer, and {describe(type_)} is never `none`")
        return t.Choice(node.span, type_, node.form, player, amount, items, prompt, node.secret, node.quiet)

    def _create(self, node: s.Create) -> t.Expression:
        self.changes_game(node.span, "create things")
        amount = self.expect_if_given(node.amount, INT)
        zone = self.zone(node.zone)
        design = self.things(node.design, self.kind_held_by(zone))
        owner = self.expect_if_given(node.owner, self.player)
        type_ = design.type.item if isinstance(design.type, ListOf) else design.type
        if node.unseen:
            self.note_unseen(zone)
        return t.Create(node.span, type_, amount, design, zone, owner, node.unseen)

    def note_unseen(self, zone: t.Expression) -> None:
        """Marks the zones that this may be. A hidden one needs no mark, as all that it holds is unseen."""
        if isinstance(zone, t.Read):
            fields = [zone.field]
        else:
            fields = [field for kind in self.program.kinds.values() for field in kind.fields.values()]
        for field in fields:
            if isinstance(field.type, ZoneOf) and fits(field.type, zone.type) and field.seen_by is not SeenBy.NOBODY:
                field.holds_unseen = True


def _how_to_fit(given: Type, wanted: Type) -> str:
    if isinstance(wanted, Kind) and isinstance(given, Kind) and wanted.is_a(given):
        return f"test it first with `is {wanted.name}`, or write `as {wanted.name}`"
    if wanted is BOOL and isinstance(given, Kind):
        return "add `is not none`"
    if wanted is BOOL and isinstance(given, ListOf | ZoneOf):
        return "add `is not empty`"
    return ""


def _answer_type(form: ChoiceForm, items: t.Expression | None) -> Type:
    options = items.type if items else UNKNOWN
    match form:
        case ChoiceForm.AGREE:
            return BOOL
        case ChoiceForm.ONE | ChoiceForm.MAY:
            return item_of(options)
        case ChoiceForm.EXACTLY | ChoiceForm.UP_TO | ChoiceForm.ORDER:
            return options
        case _:
            assert_never(form)
