"""What follows from a pick: how to point back at it, and whether to say what happens if there is nothing to pick."""

from __future__ import annotations

from rulebender.dsl.program import ChoiceForm, Enum, ListOf, Local, Operator, tree as t
from rulebender.dsl.wording import english, lets, says_templates
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import count_uses, tested_for_something
from rulebender.dsl.wording.sentence_parts import YOU, Noun


def descriptions(context: Context, local: Local, choice: t.Choice) -> list[str]:
    """Ways to point back at a pick, for when "the chosen card" could mean another."""
    called = context.called(local.type, isinstance(local.type, ListOf))
    is_yours = context.means(choice.player, YOU)
    if isinstance(local.type, Enum):
        return ["your choice" if is_yours else "their choice"]
    found = [f"the {called} {'you' if is_yours else 'they'} chose"]
    items = choice.items
    if isinstance(items, t.Query):
        if items.key and local.name.endswith("est"):
            found.append(f"the {english.spaced(local.name)} {called}")
        items = items.items
    if items and not context.is_player(local.type) and (owner := _owner_of(context, items)):
        found.append(f"{'your' if context.means(owner, YOU) else 'their'} {called}")
    return found


def is_told_from_the_others(context: Context, local: Local, words: Noun) -> bool:
    """Whether each earlier pick that goes by these words has a description that this one lacks."""
    own = set(context.descriptions[local])
    others = [other for other in context.in_scope if context.meanings.get(other) == words]
    return all(set(context.descriptions.get(other, ())) - own for other in others)


def is_naming(choice: t.Choice) -> bool:
    """Whether it is of one design out of all that are printed, and not of a card on the table."""
    items = choice.items.items if isinstance(choice.items, t.Query) else choice.items
    return isinstance(items, t.Every) and items.printed and not choice.amount and choice.form is not ChoiceForm.ORDER


def source(context: Context, choice: t.Choice) -> t.Read | None:
    """The zone that it is from, if there is just one."""
    items = choice.items.items if isinstance(choice.items, t.Query) and not choice.items.result else choice.items
    zone = t.zone_listed(context.resolve(items)) if items else None
    return zone if isinstance(zone, t.Read) else None


def is_from_own_zone(context: Context, choice: t.Choice) -> bool:
    zone = source(context, choice)
    return bool(zone and zone.thing and context.identity(zone.thing) == context.identity(choice.player))


def _owner_of(context: Context, items: t.Expression) -> t.Expression | None:
    """The player whose zone this is, or whose things a value such as "{player}'s Heroes" gives."""
    match t.zone_listed(items) or items:
        case t.Read(thing=owner) if owner and context.is_player(owner.type):
            return owner
        case t.Call(routine=routine, arguments=(owner,)) if context.is_player(owner.type):
            return owner if says_templates.SaysTemplate(context, routine.worded).statistic() else None
    return None


def is_all_about(context: Context, local: Local, block: t.Block) -> bool:
    """Whether every instruction is about the thing, so that none of them could be carried out without it."""
    return _is_all_about_any(context, [local], block)


def _is_all_about_any(context: Context, things: list[Local], block: t.Block) -> bool:
    """What is picked by way of one of the things becomes one of them."""

    def is_about(code: object) -> bool:
        return any(count_uses(thing, code) for thing in things)

    for line in block:
        match line:
            case _ if context.vocabulary.is_bookkeeping(line):
                pass
            case t.Let(local=local, value=value) if is_about(value):
                things = [*things, local]
            case t.If(branches=((test, _),), otherwise=()) if is_about(test) and not _is_denied(test):
                pass
            case t.For(each=query) if is_about(query):
                pass
            case t.Repeat() | t.For() | t.If():
                heads = [part for part in t.parts_of(line) if isinstance(part, t.Expr)]
                blocks = t.blocks_in(line)
                if any(map(t.has_effects, heads)) or not all(_is_all_about_any(context, things, one) for one in blocks):
                    return False
            case _ if not isinstance(line, (*lets.SIMPLE, t.Lasting)) or not is_about(line):
                return False
    return True


def without_tests_for_none(context: Context, tests: list[t.Expression]) -> list[t.Expression]:
    """In "if there is one and it is red", the first half goes without saying."""
    kept = []
    for test in tests:
        local = tested_for_something(test)
        is_sure = local and not (local.mutable or local in context.may_be_declined or local in context.given)
        others = [other for other in tests if other is not test and not _is_denied(other) and not t.has_effects(other)]
        if local and is_sure and count_uses(local, tuple(others)):
            context.ledger.cover(test)
        else:
            kept.append(test)
    return kept


def _is_denied(test: t.Expression) -> bool:
    """Whether it might be read as holding when there is no such thing, as "if it is not a Spell" might."""
    return any(isinstance(node, t.Apply) and node.name in (Operator.NOT, Operator.OR) for node in t.walk(test))
