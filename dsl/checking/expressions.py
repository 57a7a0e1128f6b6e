"""Checks expressions. What a name or a call means is in `names`, and what an operator takes in `operators`."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from rulebender.dsl import limits
from rulebender.dsl.checking import names, operators
from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.scope import Scope
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    TEXT,
    UNKNOWN,
    VOID,
    ChoiceForm,
    Constant,
    Design,
    Enum,
    Kind,
    ListOf,
    Local,
    Operator,
    Ranking,
    Type,
    ZoneOf,
    common,
    describe,
    fits,
    tree as t,
)
from rulebender.dsl.source import Span


def item_of(type_: Type | None) -> Type:
    return type_.item if isinstance(type_, ListOf | ZoneOf) else UNKNOWN


def _is_out_of_sight(items: t.Expression) -> bool:
    """Whether these are things from a zone that not everybody sees, as far as the script tells."""
    match items:
        case t.Query(result=None) | t.Apply(name="without" | "reversed" | "top" | "bottom"):
            inner = items.items if isinstance(items, t.Query) else items.arguments[items.name in ("top", "bottom")]
            return _is_out_of_sight(inner)
        case t.Apply(name="join", arguments=parts):
            return all(map(_is_out_of_sight, parts))
        case t.Apply(name="contents", arguments=(zone,)):
            return not isinstance(zone, t.Read) or zone.field.seen_by != "all"
    return items.type is UNKNOWN


class Expressions:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.context = scope.context
        self.program = scope.context.program
        self.error = scope.context.error
        self.thing, self.player = self.program.kinds["Thing"], self.program.kinds["Player"]
        self.kept_secret: s.Expr | None = None  # what is being assigned to a private field

    def check(self, node: s.Expr, hint: Type | None = None, *, statement: bool = False) -> t.Expression:
        """`hint` settles what is ambiguous, such as a member of two enums; it is not enforced."""
        if self.scope.depth >= limits.NESTING:
            return self.error(node.span, f"this is nested over the limit of {limits.NESTING}", "name a part with `let`")
        self.scope.depth += 1
        checked = self._check(node, hint)
        self.scope.depth -= 1
        if checked.type is VOID and not statement:
            return self.error(node.span, f"`{node.span.text}` does something, but gives nothing to use")
        return checked

    def expect(self, node: s.Expr, wanted: Type) -> t.Expression:
        return self.fit(self.check(node, wanted), wanted)

    def fit(self, value: t.Expression, wanted: Type) -> t.Expression:
        value = self.listed(value) if isinstance(wanted, ListOf) else value
        if fits(value.type, wanted):
            return value
        hint = ""
        if isinstance(wanted, Kind) and isinstance(value.type, Kind) and wanted.is_a(value.type):
            hint = f"test it first with `is {wanted.name}`, or write `as {wanted.name}`"
        elif wanted is BOOL and isinstance(value.type, ListOf | ZoneOf | Kind):
            hint = f"add `is not {'none' if isinstance(value.type, Kind) else 'empty'}`"
        return self.error(value.span, f"this is {describe(value.type)}, but {describe(wanted)} is needed", hint)

    def listed(self, value: t.Expression) -> t.Expression:
        if isinstance(value.type, ZoneOf):
            return t.Apply(value.span, ListOf(value.type.item), Operator.CONTENTS, (value,))
        return value

    def items(self, node: s.Expr, item: Type | None = None) -> t.Expression:
        return self.fit(self.check(node, item and ListOf(item)), ListOf(UNKNOWN))

    def things(self, node: s.Expr, kind: Type) -> t.Expression:
        """One thing of a kind, or a list of them."""
        value = self.listed(self.check(node, kind))
        return self.fit(value, ListOf(kind) if isinstance(value.type, ListOf) else kind)

    def made(self, things: t.Expression) -> t.Expression:
        """Refuses a design where only a thing on the table will do."""
        if isinstance(things, t.Const) and isinstance(things.value, Design):
            hint = f"`create` one, or write `the {things.span.text}`"
            return self.error(things.span, "this is a design, not a thing on the table", hint)
        return things

    def zone(self, node: s.Expr) -> t.Expression:
        return self.fit(self.check(node), ZoneOf(self.thing))

    def single(self, value: t.Expression) -> t.Expression:
        hint = "a query needs no square brackets" if isinstance(value, t.Query) else "join lists with `+`"
        return self.error(value.span, "a list cannot hold lists", hint) if isinstance(value.type, ListOf) else value

    def text(self, node: s.String) -> t.Text:
        with self.purely("text"):
            parts = tuple(part if isinstance(part, str) else self.check(part) for part in node.parts)
        return t.Text(node.span, parts)

    def changing(self, span: Span, what: str) -> None:
        if self.scope.pure:
            self.error(span, f"{self.scope.pure} cannot {what}", "only effects and hooks change the game or ask")

    @contextmanager
    def purely(self, what: str) -> Iterator[None]:
        outer = self.scope.pure
        self.scope.pure = outer or what
        yield
        self.scope.pure = outer

    def each(self, node: s.Each) -> t.Query:
        """Declares the query's name in the current frame."""
        items = self.items(node.items)
        local = self.scope.declare(Local(node.name.name, node.name.span, item_of(items.type)))
        with self.purely("a query"), self.scope.looping(node.span):
            where = self.expect(node.where, BOOL) if node.where else None
            self.scope.learn(where)
            key = self.check(node.key) if node.key else None
        if key and not isinstance(key.type, Enum):
            key = self.fit(key, INT)
        item = self.scope.get(node.span, local).type if where else local.type
        return t.Query(node.span, ListOf(item), local, items, where, Ranking(node.ranking), key)

    def _check(self, node: s.Expr, hint: Type | None) -> t.Expression:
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
                return names.call(self, node)
            case s.Operator():
                return operators.operator(self, node, hint)
            case s.Index():
                return self._index(node)
            case s.ListOf():
                return self.list_of(node.span, node.items, item_of(hint))
            case s.Every():
                return self._every(node)
            case s.Query():
                return self._query(node, node.each, hint)
            case s.Choice():
                return self._choice(node, hint)
            case s.Create():
                return self._create(node)
        raise TypeError(node)

    def _query(self, node: s.Query, each: tuple[s.Each, ...], hint: Type | None) -> t.Expression:
        with self.scope.block():
            query = evolve(self.each(each[0]), span=node.span)
            if not node.result:
                return query
            with self.purely("a query"), self.scope.looping(node.span):
                if each[1:]:
                    inner = self._query(node, each[1:], hint)
                    return evolve(query, type=inner.type, result=inner)
                result = self.single(self.check(node.result, item_of(hint)))
            return evolve(query, type=ListOf(result.type), result=result)

    def _string(self, node: s.String, hint: Type | None) -> t.Expression:
        if not all(isinstance(part, str) for part in node.parts):
            return self.error(node.span, "only labels, prompts and the log can show values in braces")
        if hint is TEXT:
            return t.Const(node.span, TEXT, node.text)
        if design := self.program.designs.get(node.text):
            self.context.refer(node.span, design)
            return t.Const(node.span, design.kind, design)
        if isinstance(hint, Kind):
            message = f'there is no card named "{node.text}"'
            return self.context.unknown(node.span, node.text, message, self.program.designs)
        return t.Const(node.span, TEXT, node.text)

    def design(self, node: s.String, kind: Kind) -> Constant:
        return constant(self.context, self.expect(node, kind))

    def list_of(self, span: Span, nodes: tuple[s.Expr, ...], hint: Type) -> t.Expression:
        item: Type = UNKNOWN
        items = []
        for node in nodes:
            items.append(self.single(self.check(node, item if hint is UNKNOWN else hint)))
            item = common(item, items[-1].type) or self.fit(items[-1], item).type
        return t.Apply(span, ListOf(item), Operator.LIST, tuple(items))

    def _index(self, node: s.Index) -> t.Expression:
        items = self.items(node.items)
        indexes = tuple(self.expect(index, INT) for index in node.indexes)
        for index in indexes:
            if isinstance(index, t.Const) and isinstance(index.value, int) and index.value < 1 and len(indexes) == 1:
                self.error(index.span, "positions count from 1", "`first(...)` and `last(...)` give the ends")
        if len(indexes) == 1:
            return t.Apply(node.span, item_of(items.type), Operator.AT, (items, *indexes))
        if isinstance(items, t.Cells):
            return t.Cells(node.span, items.grid.kind, items.grid, indexes)
        return items if items.type is UNKNOWN else self.error(node.span, "only a grid takes a column and a row")

    def _every(self, node: s.Every) -> t.Expression:
        if (enum := self.program.enums.get(node.kind.name)) and not node.within:
            self.context.refer(node.kind.span, enum)
            return t.Const(node.span, ListOf(enum), tuple(enum.members.values()))
        kind = self.context.kind(node.kind)
        if not kind:
            return t.Const(node.span, UNKNOWN, None)
        if not node.within:
            return t.Every(node.span, ListOf(kind), kind, node.printed)
        items = self.expect(node.within, ListOf(self.thing))
        local = Local("", node.span, item_of(items.type))
        where = operators.is_kind(self, t.Get(node.span, local.type, local), kind, node.span, BOOL)
        return t.Query(node.span, ListOf(kind), local, items, where)

    def _choice(self, node: s.Choice, hint: Type | None) -> t.Expression:
        self.changing(node.span, "ask a player")
        player = self.expect(node.player, self.player)
        amount = self.expect(node.amount, INT) if node.amount else None
        with self.purely("a list of options"):
            items = self.items(node.items, hint.item if isinstance(hint, ListOf) else hint) if node.items else None
        prompt = self.text(node.prompt) if node.prompt else None
        type_: Type = BOOL if not items else item_of(items.type) if node.form in ("one", "may") else items.type
        if node.form == "may" and not isinstance(type_, Kind | Enum) and type_ is not UNKNOWN:
            self.error(node.span, f"`may choose` gives `none` for no answer, and {describe(type_)} is never `none`")
        if node.secret and items and not _is_out_of_sight(items) and node is not self.kept_secret:
            hint_ = "as in `player.bid = player secretly chooses ...`, with `var bid = 0 in 0..3, private`"
            self.error(
                node.span, "a secret answer must come from a private zone, or go straight into a private field", hint_
            )
        return t.Choice(node.span, type_, ChoiceForm(node.form), player, amount, items, prompt, node.secret)

    def _create(self, node: s.Create) -> t.Expression:
        self.changing(node.span, "create things")
        amount = self.expect(node.amount, INT) if node.amount else None
        zone = self.zone(node.zone)
        design = self.things(node.design, self.thing if zone.type is UNKNOWN else item_of(zone.type))
        type_ = item_of(design.type) if isinstance(design.type, ListOf) else design.type
        return t.Create(
            node.span, type_, amount, design, zone, self.expect(node.owner, self.player) if node.owner else None
        )
