"""Checks kinds and cards: their fields, what is printed on them, and their code."""

from collections.abc import Iterator
from itertools import product
from math import prod

from rulebender.dsl import limits
from rulebender.dsl.checking import hooks, routines
from rulebender.dsl.checking.constants import bounds, constant, show
from rulebender.dsl.checking.names import printed_fields
from rulebender.dsl.checking.scope import Context, scope_of
from rulebender.dsl.checking.statements import Statements
from rulebender.dsl.diagnostics import either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    TEXT,
    UNKNOWN,
    Constant,
    Design,
    Enum,
    Field,
    FieldRole,
    Kind,
    ListOf,
    Local,
    Role,
    Routine,
    SeenBy,
    Template,
    Type,
    ZoneOf,
    describe,
    fits,
    tree as t,
)
from rulebender.dsl.source import Span

_FLAGS = {"zone": ("private", "hidden", "in play", "ordered"), "var": ("private", "hidden"), "printed": ()}


def before_play(context: Context, span: Span) -> Statements:
    """For checking what must be constant."""
    return Statements(scope_of(context, Routine("", span, Role.CHECK), pure="a declaration"))


def declare_members(context: Context, kind: Kind, members: s.Block) -> None:
    """Fields and abilities, which must all exist before any value or code is checked."""
    for member in members:
        match member:
            case s.Field(role="printed", type=None) if kind.card or kind.find(member.name.name):
                pass
            case s.Field(role="printed" | "zone") | s.Routine(role="ability") if kind.card:
                context.error(member.span, "this belongs in the card's kind, not on one card")
            case s.Field():
                _field(context, kind, member)
            case s.Routine(role="ability"):
                if kind.ability(member.name.name):
                    context.error(member.name.span, f"{describe(kind)} already has `{member.name.name}`")
                kind.abilities[member.name.name] = ability = routines.signature(context, member)
                routines.wording(context, ability, member, kind)
            case s.Card() if not kind.card:
                context.error(member.span, "a card can be declared inside a card, but not inside a kind")


def _field(context: Context, kind: Kind, node: s.Field) -> None:
    word = node.name.name
    if earlier := kind.find(word):
        hint = "to change a printed default, leave out the type" if earlier.role == "printed" else ""
        context.error(node.name.span, f"{describe(earlier.kind)} already has `{word}`", hint)
        return
    type_ = context.type(node.type) if node.type else _inferred(context, node)
    if node.role == "zone" and isinstance(type_, Kind):
        type_ = ZoneOf(type_)
    elif (node.role == "zone" and type_ is not UNKNOWN) or isinstance(type_, ZoneOf):
        type_ = context.error(node.span, "a zone is declared as `zone name of Kind`").type
    elif node.role == "var" and isinstance(type_, ListOf):
        context.error(node.span, "a `var` field cannot hold a list", "keep things in a zone")
    if not kind.parent and node.role != "printed" and word != "owner":
        context.error(node.span, "only printed fields can be added to every Thing")
    flags = [flag.name for flag in node.flags]
    for flag in node.flags:
        if flag.name not in _FLAGS[node.role]:
            context.error(flag.span, f"a {node.role} cannot be `{flag.name}`", f"it can be {either(_FLAGS[node.role])}")
    seen_by = "nobody" if "hidden" in flags else "owner" if "private" in flags else "all"
    field = Field(
        word, node.name.span, kind, FieldRole(node.role), type_, SeenBy(seen_by), "in play" in flags, "ordered" in flags
    )
    if node.bounds:
        field.bounds = bounds(context, before_play(context, node.span).expect(node.bounds, ListOf(type_)))
    guessable = type_ in (BOOL, UNKNOWN) or isinstance(type_, Enum) or (type_ is INT and node.bounds)
    if node.role == "var" and seen_by != "all" and not guessable:
        hint = "give a number a range, as in `in 0..5`, and keep secret things in a zone"
        context.error(node.span, "a secret field must be a bool, an enum or a number with a range", hint)
    kind.fields[word] = field


def _inferred(context: Context, node: s.Field) -> Type:
    assert node.value
    if isinstance(node.value, s.String):
        return TEXT
    type_ = before_play(context, node.span).check(node.value).type
    if type_ in (NONE, ListOf(UNKNOWN)):
        return context.error(node.name.span, "this needs a type", f"such as `{node.name.name}: Card = none`").type
    return type_


def set_defaults(context: Context, kind: Kind, members: s.Block) -> None:
    for member in members:
        if isinstance(member, s.Field) and (field := kind.find(member.name.name)):
            if member.role == "printed" and kind.card:
                continue
            if member.role != field.role:
                context.error(member.name.span, f"`{field.name}` is a {field.role}, and is not printed")
            elif member.value:
                kind.defaults[field] = constant(
                    context, _printed(before_play(context, member.span), kind, member.value, field.type)
                )
            start = kind.defaults.get(field) or 0
            if field.bounds and isinstance(start, int) and not field.bounds[0] <= start <= field.bounds[1]:
                context.error(member.span, f"`{field.name}` starts at {start}, outside its range")


def check_wording(context: Context, kind: Kind, says: s.String) -> None:
    """A cell is named once the grid exists, so its wording may use values; any other shows printed fields."""
    routine = Routine(kind.name, says.span, Role.CHECK)
    routine.says = Statements(scope_of(context, routine, kind)).text(says)
    if kind.is_a(context.program.kinds["Cell"]):
        kind.namer = routine
    else:
        kind.says = _template(context, routine.says)


def _template(context: Context, text: t.Text) -> Template:
    parts: list[str | Field] = []
    for part in text.parts:
        match part:
            case str():
                parts.append(part)
            case t.Read(thing=t.Get(), field=Field(role="printed") as field):
                parts.append(field)
            case _ if part.type is not UNKNOWN:
                context.error(part.span, "printed text can show only printed fields")
    return Template(tuple(parts))


def _printed(code: Statements, kind: Kind, node: s.Expr, type_: Type) -> t.Expression:
    if type_ is TEXT and isinstance(node, s.String) and any(isinstance(part, s.Expr) for part in node.parts):
        text = Statements(scope_of(code.context, Routine(kind.name, node.span, Role.CHECK), kind)).text(node)
        return t.Const(node.span, TEXT, _template(code.context, text))
    return code.expect(node, type_)


def check_code(context: Context, kind: Kind, members: s.Block) -> None:
    for member in members:
        if isinstance(member, s.Hook):
            if found := hooks.hook(Statements(scope_of(context, hooks.hook_routine(member), kind)), member):
                kind.hooks.append(found)
        elif isinstance(member, s.Routine) and member.role == "on":
            _implement(context, kind, member)


def _implement(context: Context, kind: Kind, node: s.Routine) -> None:
    word = node.name.name
    if not (ability := kind.ability(word)):
        known = [name for ancestor in kind.lineage() for name in ancestor.abilities]
        context.unknown(node.name.span, word, f"{describe(kind)} has no ability `{word}`", known)
        return
    if ability in kind.implementations and kind.card:
        context.error(node.name.span, f"this card already has an `on {word}`")
    context.refer(node.name.span, ability)
    parameters = tuple(Local(given.name, given.span, given.type, optional=True) for given in ability.parameters)
    routine = Routine(
        f"on {word}", node.span, Role.ON, parameters, ability.result, replaces=kind.implementation(ability)
    )
    routines.body(scope_of(context, routine, kind), node)
    kind.implementations[ability] = routine


class Card:
    """One card declaration: a design, or one for each turn of its `for`."""

    def __init__(self, context: Context, node: s.Card, parent: Kind) -> None:
        self.context, self.node = context, node
        plain = all(
            isinstance(m, s.Card) or (isinstance(m, s.Field) and not m.type and m.role == "printed")
            for m in node.members
        )
        self.kind = parent if plain else Kind(parent.name, node.name.span, parent, node.name.text or parent.name)
        if not plain:
            declare_members(context, self.kind, node.members)
        self.code = before_play(context, node.span)
        self.designs = list(self._designs())
        inner = ((member, context.kind(member.kind)) for member in node.members if isinstance(member, s.Card))
        self.parts = [Card(context, member, kind) for member, kind in inner if kind]

    def _designs(self) -> Iterator[tuple[Design, dict[Local, Constant]]]:
        queries = [self.code.each(each) for each in self.node.each]
        for query in queries:
            if query.where or query.key:
                self.context.error(query.span, "a card's `for` takes a plain list")
        ranges = [items if isinstance(items := constant(self.context, query.items), tuple) else () for query in queries]
        if prod(map(len, ranges)) + len(self.context.program.designs) > limits.DESIGNS:
            self.context.error(self.node.name.span, f"this is over the limit of {limits.DESIGNS:,} designs")
            return
        parts = self.code.text(self.node.name).parts
        for values in product(*ranges):
            given = dict(zip((query.local for query in queries), values, strict=True))
            name = "".join(
                p if isinstance(p, str) else show(constant(self.context, p, given)).replace("_", " ") for p in parts
            )
            if not name.strip():
                self.context.error(self.node.name.span, "a card needs a name")
            yield Design(name, self.node.name.span, self.kind), given

    def print(self) -> None:
        """Fills in the printed fields."""
        context, fields = self.context, {field.name: field for field in printed_fields(self.kind)}
        if self.kind.card:
            set_defaults(context, self.kind, self.node.members)
        values: dict[Field, t.Expression] = {}
        for local in self.code.scope.frames[-1].locals.values():
            if field := fields.get(local.name):
                values[field] = self.code.fit(t.Get(local.span, local.type, local), field.type)
        written = set()
        for member in self.node.members:
            if isinstance(member, s.Field) and member.role == "printed" and member.value:
                word, span = member.name.name, member.name.span
                if not (field := fields.get(word)):
                    context.unknown(span, word, f"{describe(self.kind)} has no printed `{word}`", fields)
                    continue
                if field in written:
                    context.error(span, f"`{word}` is printed twice")
                written.add(field)
                context.refer(span, field)
                values[field] = _printed(self.code, self.kind, member.value, field.type)
        for design, given in self.designs:
            design.values = {field: constant(context, value, given) for field, value in values.items()}
        for part in self.parts:
            part.print()
            self._adopt(
                part, [f for f in fields.values() if isinstance(f.type, ListOf) and fits(part.kind, f.type.item)]
            )

    def _adopt(self, part: "Card", fields: list[Field]) -> None:
        if len(fields) != 1:
            amount = "more than one" if fields else "no"
            self.context.error(part.node.kind.span, f"{describe(self.kind)} has {amount} list of {part.kind.name}")
            return
        for design, _ in self.designs:
            earlier = design.values.get(fields[0])
            design.values[fields[0]] = (*(earlier if isinstance(earlier, tuple) else ()), *(d for d, _ in part.designs))

    def finish(self) -> None:
        """Checks the code, and that nothing is left unprinted."""
        if self.kind.card:
            check_code(self.context, self.kind, self.node.members)
        fields = {field.name for field in printed_fields(self.kind)}
        misspelt = any(
            isinstance(m, s.Field) and m.role == "printed" and m.name.name not in fields for m in self.node.members
        )
        if not misspelt and not any(isinstance(member, s.Broken) for member in self.node.members):
            for design, _ in self.designs[:1]:
                check_complete(self.context, design)
        for part in self.parts:
            part.finish()


def check_printed(context: Context, design: Design) -> None:
    defaults = {field for kind in design.kind.lineage() for field in kind.defaults}
    if missing := [f"`{f.name}`" for f in printed_fields(design.kind) if f not in design.values and f not in defaults]:
        context.error(design.span, f"{describe(design.kind)} must print {either(missing, 'and')}")


def check_complete(context: Context, design: Design) -> None:
    check_printed(context, design)
    if design.kind.root.name in ("Thing", "Game", "Player", "Cell"):
        context.error(design.span, f"{describe(design.kind)} is made by the game itself, not from a design")
