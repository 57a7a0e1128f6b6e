"""Checks the members of a kind: its fields, their defaults, its abilities and its code.

A card with code or `var` fields has a kind of its own, so these functions serve cards too. They run in three rounds:
`declare_members`, then `set_defaults` once the cards have names, and `check_code` last.
"""

from rulebender.dsl.checking import fields, hooks, routines
from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import CodeChecker, before_play, checker_for
from rulebender.dsl.diagnostics import either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    TEXT,
    UNKNOWN,
    Design,
    Field,
    FieldRole,
    Kind,
    Local,
    Role,
    Routine,
    Template,
    Type,
    describe,
    tree as t,
)

# ---------------------------------------------------------------- fields and abilities


def declare_members(context: Context, kind: Kind, members: s.Members) -> None:
    """Declares the fields and abilities, which must all exist before any value or code is checked."""
    for member in members:
        match member:
            case s.Field(role=FieldRole.PRINTED, type=None) if kind.card or kind.find(member.name.name):
                pass  # this only gives a value to a field that exists
            case s.Field(role=FieldRole.PRINTED | FieldRole.ZONE) | s.Routine(role=Role.ABILITY) if kind.card:
                context.error(member.span, "this belongs in the card's kind, not on one card")
            case s.Field():
                fields.declare(context, kind, member)
            case s.Routine(role=Role.ABILITY):
                _declare_ability(context, kind, member)
            case s.Card() if not kind.card:
                context.error(member.span, "a card can be declared inside a card, but not inside a kind")


def _declare_ability(context: Context, kind: Kind, node: s.Routine) -> None:
    word = node.name.name
    if kind.ability(word):
        context.error(node.name.span, f"{describe(kind)} already has `{word}`")
    ability = routines.signature(context, node)
    kind.abilities[word] = ability
    routines.postpone_says(context, ability, node, kind)


# ---------------------------------------------------------------- values


def set_defaults(context: Context, kind: Kind, members: s.Members) -> None:
    for member in members:
        if not isinstance(member, s.Field):
            continue
        is_on_design = kind.card and member.role is FieldRole.PRINTED  # cards.py fills those in
        field = kind.find(member.name.name)
        if field and not is_on_design:
            _set_default(context, kind, field, member)


def _set_default(context: Context, kind: Kind, field: Field, node: s.Field) -> None:
    if node.role is not field.role:
        context.error(node.name.span, f"`{field.name}` is a {field.role}, and is not printed")
    elif node.value:
        value = field_value(before_play(context, node.span), kind, node.value, field.type)
        kind.defaults[field] = constant(context, value)
    fields.check_start(context, field, kind.defaults.get(field), node.span)


def field_value(code: CodeChecker, kind: Kind, node: s.Expression, type_: Type) -> t.Expression:
    """The value that is written for a field. Text may show the printed fields of the same design, in braces."""
    if type_ is TEXT and isinstance(node, s.String) and any(isinstance(part, s.Expr) for part in node.parts):
        text = checker_for(code.context, Routine(kind.name, node.span, Role.CHECK), kind).text(node)
        return t.Const(node.span, TEXT, _template(code.context, text))
    return code.expect(node, type_)


def check_says(context: Context, kind: Kind, says: s.String) -> None:
    """A cell is named once the grid exists, so its `says` may use values. Any other shows only printed fields."""
    routine = Routine(kind.name, says.span, Role.CHECK)
    routine.says = checker_for(context, routine, kind).text(says)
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
            case t.Read(thing=t.Get(), field=Field(role=FieldRole.PRINTED) as field):
                parts.append(field)
            case _ if part.type is not UNKNOWN:
                context.error(part.span, "printed text can show only printed fields")
    return Template(tuple(parts))


def check_all_printed(context: Context, design: Design) -> None:
    """Each printed field needs a value, from the design or from a default of its kinds."""
    given = set(design.values)
    for kind in design.kind.lineage():
        given.update(kind.defaults)
    missing = [f"`{field.name}`" for field in design.kind.printable_fields() if field not in given]
    if missing:
        context.error(design.span, f"{describe(design.kind)} must print {either(missing, 'and')}")


def check_can_be_made(context: Context, design: Design) -> None:
    check_all_printed(context, design)
    if not design.kind.has_designs:
        context.error(design.span, f"{describe(design.kind)} is made by the game itself, not from a design")


# ---------------------------------------------------------------- code


def check_code(context: Context, kind: Kind, members: s.Members) -> None:
    for member in members:
        if isinstance(member, s.Hook):
            if hook := hooks.hook(checker_for(context, hooks.hook_routine(member), kind), member):
                kind.hooks.append(hook)
        elif isinstance(member, s.Routine) and member.role is Role.ON:
            _implement(context, kind, member)


def _implement(context: Context, kind: Kind, node: s.Routine) -> None:
    """An `on` block has the parameters of its ability, and replaces any block that its kind inherits."""
    word = node.name.name
    ability = kind.ability(word)
    if not ability:
        context.unknown(node.name.span, word, f"{describe(kind)} has no ability `{word}`", kind.ability_names())
        return
    if ability in kind.implementations and kind.card:
        context.error(node.name.span, f"this card already has an `on {word}`")
    context.refer(node.name.span, ability)
    parameters = tuple(Local(local.name, local.span, local.type, optional=True) for local in ability.parameters)
    inherited = kind.implementation(ability)
    routine = Routine(f"on {word}", node.span, Role.ON, parameters, ability.result, replaces=inherited)
    routines.check_body(checker_for(context, routine, kind), node)
    kind.implementations[ability] = routine
