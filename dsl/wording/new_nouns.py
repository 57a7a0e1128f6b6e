"""Nouns for what a line brings in, by creating or choosing it: "2 Imps", "up to 2 cards from your hand"."""

from __future__ import annotations

from rulebender.dsl.program import ChoiceForm, Design, Kind, Primitive, SeenBy, tree as t
from rulebender.dsl.wording import amounts, groups, lists, nouns, picks
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import is_same
from rulebender.dsl.wording.sentence_parts import YOU, Noun


def created(context: Context, value: t.Create, adjective: str = "") -> str:
    """What a `create` makes: "2 Imps", or "a copy of that card"."""
    design = context.constant(value.design)
    if design and isinstance(design.value, Design):
        name = f"{adjective} {context.settings.name(design.value)}".lstrip()
        return amounts.counted(context, value.amount, name, context.plural(name))
    listed = context.resolve(value.design)
    if not value.amount and isinstance(listed, t.Apply) and all(map(t.is_design, listed.arguments)):
        return nouns.words(context, listed)
    original = nouns.noun(context, value.design)
    copies = amounts.counted(context, value.amount, "copy", "copies")
    if original.plural:
        return f"{copies} of each of {original.text}"
    return f"{copies} of {original.text}"


def to_pick(context: Context, choice: t.Choice, whose: str = "") -> Noun:
    """What is to be picked. If the verb does not show who picks, `whose` choice it is does."""
    assert choice.items
    context.ledger.note(choice)
    items = lists.group(context, choice.items).picked()
    items.chooser = whose
    if choice.form is ChoiceForm.ORDER:
        return Noun(f"{items.all()} in any order", plural=True)
    if choice.form is ChoiceForm.MAY:
        return Noun(items.some("up to one", is_one=True))
    if not choice.amount:
        return Noun(items.one())
    match context.resolve(choice.amount):
        case t.Apply(name=Primitive.COUNT, arguments=(counted,)) as limit if choice.form is ChoiceForm.UP_TO:
            if is_same(counted, choice.items):
                context.ledger.cover(limit)
                return Noun(items.some("any number" if items.is_definite else "any number of"), plural=True)
    amount = amounts.amount(context, choice.amount, countable=True, for_each=False)
    how_many = f"up to {amount.text}" if choice.form is ChoiceForm.UP_TO else amount.text
    return Noun(items.some(how_many, is_one=amount.number == 1), plural=True)


def chosen(context: Context, choice: t.Choice) -> Noun:
    if choice.form is ChoiceForm.AGREE:
        return nouns.whether(context, choice)
    if choice.secret or (choice.form is ChoiceForm.ORDER and not context.means(choice.player, YOU)):
        picked = to_pick(context, choice)
        how = "secretly chosen" if choice.secret else "chosen"
        return Noun(f"{picked.text} ({how} by {nouns.words(context, choice.player)})", picked.plural)
    if not context.means(choice.player, YOU):
        is_the_doer = context.identity(choice.player) in (context.last_player, *context.mentions[-1:])
        context.ledger.cover(choice.player)
        return to_pick(context, choice, "their" if is_the_doer else nouns.noun(context, choice.player).possessive)
    is_plainly_yours = isinstance(groups.member_type(choice.type), Kind) and not context.another_decides
    return to_pick(context, choice, "" if is_plainly_yours and not _is_from_anothers_hand(context, choice) else "your")


def _is_from_anothers_hand(context: Context, choice: t.Choice) -> bool:
    """If so, a reader might think that its holder picks, or chance."""
    zone = picks.source(context, choice)
    if not zone or not zone.thing or context.means(zone.thing, YOU):
        return False
    return zone.field.seen_by is not SeenBy.ALL
