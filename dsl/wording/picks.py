"""What follows from a pick: how to point back at it, and whether to say what happens if there is nothing to pick."""

from __future__ import annotations

from collections.abc import Set

from rulebender.dsl.program import INT, ChoiceForm, Enum, Kind, ListOf, Local, Operator, tree as t
from rulebender.dsl.wording import english, field_nouns, lets, says_templates
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import compared_with_none, count_uses, is_same, negation, tested_for_something
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Clause, Noun

YOUR_NUMBER = Noun("your number")
THEIR_NUMBER = Noun("their number")


def descriptions(context: Context, local: Local, choice: t.Choice) -> list[str]:
    """Ways to point back at a pick, for when "the chosen card" could mean another."""
    called = context.called(local.type, isinstance(local.type, ListOf))
    is_yours = context.means(choice.player, YOU)
    if isinstance(local.type, Enum):
        return ["your choice" if is_yours else "their choice"]
    found = [f"the {called} {'you' if is_yours else 'they'} chose"]
    items = choice.items
    if isinstance(items, t.Query):
        if items.key and english.SUPERLATIVE.fullmatch(local.name):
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
            case t.If(branches=((test, _),), otherwise=otherwise) if is_about(test) and not _is_denied(test):
                if not _is_all_about_any(context, things, otherwise):
                    return False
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
    for test in without_tests_for_no_pick(context, tests):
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


def only_keeps_a_pick(context: Context, read: t.Expression) -> bool:
    """Whether it is the card's own field for the one colour, say, that the card ever has anybody pick."""
    if not isinstance(read, t.Read) or read.keys or not isinstance(read.type, Enum) or not context.design:
        return False
    kept, kind = read.field, context.design.kind
    if kept.kind is not kind or not kind.card or kind.defaults.get(kept) or context.style_label(kept.name):
        return False
    routines = (*kind.implementations.values(), *(hook.routine for hook in kind.hooks))
    nodes = [node for node in t.walk(routines) if isinstance(node, t.Assign | t.Choice | t.Read)]
    choices = [node for node in nodes if isinstance(node, t.Choice) and node.type is read.type]
    sets = [node for node in nodes if isinstance(node, t.Assign) and getattr(node.target, "field", None) is kept]
    holders = [node.thing for node in nodes if isinstance(node, t.Read) and node.field is kept]
    is_own = all(any(one.this and t.is_use_of(one.this, holder) for one in routines) for holder in holders)
    return is_own and len(choices) == 1 and [line.value for line in sets] == choices


def is_a_picked_sort(context: Context, value: t.Expression) -> bool:
    """Whether it reads "the chosen colour"."""
    value = context.resolve(value)
    if isinstance(value, t.Read):
        is_own = value.thing and context.means(value.thing, THIS)
        return bool(is_own and field_nouns.described_by_name(context, value))
    return isinstance(value, t.Get) and value.local in context.descriptions


def without_tests_for_no_pick(context: Context, tests: list[t.Expression]) -> list[t.Expression]:
    """Nothing is "of the chosen colour" until one has been chosen."""
    equalities = [test for test in tests if isinstance(test, t.Apply) and test.name is Operator.EQUAL]
    compared = [side for test in equalities for side in test.arguments]
    picked = [side for side in compared if isinstance(side, t.Read) and is_a_picked_sort(context, side)]
    implied = [test for test in tests if any(is_same(compared_with_none(negation(test)), side) for side in picked)]
    context.ledger.cover(*implied)
    return [test for test in tests if test not in implied]


def are_the_only_two(context: Context, pair: Set[Local | None]) -> bool:
    """Whether they are picks, with no third that "both", "the numbers" or "the choices" could take in."""
    numbers = {local: said for local, said in context.meanings.items() if local.type is INT and isinstance(said, Noun)}
    if pair == set(numbers):
        return set(numbers.values()) == {YOUR_NUMBER, THEIR_NUMBER}
    return len(pair) == 2 and pair == {local for local in context.descriptions if not context.is_player(local.type)}


def compared(context: Context, test: t.Expression) -> Clause | None:
    """That two picks are equal. Two cards could "match" without being the very same one."""
    match test:
        case t.Apply(name=Operator.EQUAL, arguments=(t.Get(local=one), t.Get(local=other))):
            if are_the_only_two(context, {one, other}):
                both = Noun("the numbers" if one.type is INT else "the choices", plural=True)
                return Clause(both, "is", " the same") if isinstance(one.type, Kind) else Clause(both, "matches")
    return None
