"""The built-in statements that change the table, each as one clause."""

from __future__ import annotations

import re
from typing import assert_never

from rulebender.dsl.program import ChoiceForm, Field, Outcome, SeenBy, tree as t
from rulebender.dsl.wording import assignments, new_nouns, nouns, picks, zones
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, step

_WHERE_IT_LIES = re.compile(
    r"^((?:an?|another|up to \w+|\d+) (?:[\w-]+ ){1,3}?(?:of \w+ choice )?)(?:in|on|at) (?!play|any|front)"
)


def step_for(context: Context, node: t.Move | t.Assign | t.Shuffle | t.Destroy | t.Show | t.Tell | t.End) -> Step:
    return step(context, _change(context, node))


def shuffling_in(context: Context, node: t.Move) -> Step:
    """A move to a zone that is then shuffled."""
    things = _moved(context, t.zone_listed(node.what) or node.what)
    return step(context, Clause(None, "shuffle", f" {things} into {nouns.words(context, node.zone)}"))


def swap(context: Context, lines: list[t.Statement]) -> Step | None:
    """Two picks, each of which is moved to where the other came from. In a pile or a row, their places would matter."""
    match lines:
        case [t.Move(what=t.Get() as one) as there, t.Move(what=t.Get() as other) as back]:
            pass
        case _:
            return None
    for move, replaced in ((there, other), (back, one)):
        origin = context.origins.get(replaced.local)
        if not origin or move.position or move.unseen or context.identity(move.zone) != context.identity(origin):
            return None
        if origin.field.ordered or origin.field.seen_by is SeenBy.NOBODY or replaced.local in context.may_be_declined:
            return None
    if context.identity(there.zone) == context.identity(back.zone):
        return None
    context.origins.clear()
    context.ledger.cover(there, back)
    context.last = None  # "it" could be either
    return step(context, Clause(None, "swap", f" {nouns.words(context, one)} with {nouns.words(context, other)}"))


def is_a_gift(context: Context, node: t.Statement) -> bool:
    """Whether another player picks from their own cards for your hand."""
    match node:
        case t.Move(what=t.Choice(secret=False) as pick, zone=t.Read(thing=taker, field=zone), position=None) if taker:
            is_for_you = zone.name == "hand" and context.means(taker, YOU) and not node.unseen
            is_theirs = picks.is_from_own_zone(context, pick) and not context.means(pick.player, YOU)
            return is_for_you and is_theirs and pick.form not in (ChoiceForm.MAY, ChoiceForm.ORDER)
    return False


def _moved(context: Context, what: t.Expression) -> str:
    """In "put a Hero on your field into your hand", the first place would be taken for where it goes."""
    things = nouns.words(context, what)
    return _WHERE_IT_LIES.sub(r"\1from ", things)


def _change(context: Context, node: t.Move | t.Assign | t.Shuffle | t.Destroy | t.Show | t.Tell | t.End) -> Clause:
    match node:
        case t.Move():
            return _move(context, node)
        case t.Assign():
            return assignments.assign(context, node)
        case t.Shuffle():
            return Clause(None, "shuffle", f" {nouns.words(context, node.zone)}")
        case t.Destroy():
            return Clause(None, "remove", f" {nouns.words(context, node.what)} from the game")
        case t.Show():
            return _show(context, node)
        case t.Tell():
            return _tell(context, node)
        case t.End():
            return _end(context, node)
        case _:
            assert_never(node)


def _show(context: Context, node: t.Show) -> Clause:
    what = t.zone_listed(node.what) or node.what
    if not node.player:
        return Clause(None, "reveal", f" {nouns.words(context, what)}")
    viewer = nouns.noun(context, node.player)
    return Clause(viewer, "looks", f" at {nouns.words(context, what)}")


def _tell(context: Context, node: t.Tell) -> Clause:
    hearer = nouns.noun(context, node.player) if node.player else None
    fact = nouns.words(context, node.what)  # a condition is worded as "whether ..."
    return Clause(hearer, "learns" if hearer else "reveal", f" {fact}")


def _end(context: Context, node: t.End) -> Clause:
    if not node.players:
        return Clause(Noun("the game"), "ends", " unfinished" if node.outcome is Outcome.UNFINISHED else "")
    verb = "wins" if node.outcome is Outcome.WON else "loses"
    return Clause(nouns.noun(context, node.players), verb, " the game")


def _move(context: Context, node: t.Move) -> Clause:
    what = node.what
    if isinstance(what, t.Choice) and is_a_gift(context, node):
        context.ledger.cover(node.zone)
        giver = nouns.noun(context, what.player)
        return Clause(giver, "gives", f" you {new_nouns.to_pick(context, what, 'their').text}")
    manner = ""
    if isinstance(what, t.Choice) and what.form is ChoiceForm.ORDER and what.items and context.means(what.player, YOU):
        context.ledger.note(what)
        what = what.items
        manner = " in any order"
    things = _moved(context, what)
    if manner and things.startswith("the top") and node.position and context.number(node.position) == 1:
        source = things.rpartition(" of ")[2]
        destination = _destination(context, node)
        destination = "back" if destination == f"on top of {source}" else destination
        return Clause(None, "put", f" {things} {destination}{unseen(context, node)}{manner}")
    return Clause(None, "put", f" {things} {_destination(context, node)}{unseen(context, node)}{manner}")


def unseen(context: Context, node: t.Move | t.Create) -> str:
    """How the things will lie, where `unseen` makes a difference, or where only a card tells of the zone."""
    zone = context.resolve(node.zone)
    seen_by = zone.field.seen_by if isinstance(zone, t.Read) else None
    if seen_by is not SeenBy.ALL and _zone_of_a_card(context, zone):
        return " face down and unseen" if node.unseen and seen_by is not SeenBy.NOBODY else " face down"
    if not node.unseen or seen_by is SeenBy.NOBODY:
        return ""
    return " face down" if seen_by is SeenBy.ALL else " unseen"


def _zone_of_a_card(context: Context, zone: t.Expression) -> Field | None:
    return zone.field if isinstance(zone, t.Read) and zone.thing and not context.is_player(zone.thing.type) else None


def _destination(context: Context, node: t.Move) -> str:
    if node.position and context.number(node.position) == 1:
        return f"on top of {nouns.words(context, node.zone)}"
    if node.position:
        zone = nouns.words(context, node.zone)
        return f"in position {nouns.words(context, node.position)} of {zone}"
    # A move goes to the end of its zone, which matters only in a face-down pile, or if the script says so.
    pile = context.resolve(node.zone)
    is_face_down = isinstance(pile, t.Read) and pile.field.seen_by is SeenBy.NOBODY and not pile.field.in_play
    if own := _zone_of_a_card(context, pile):
        is_face_down &= not context.vocabulary.is_only_counted(own)
    if is_face_down or " to bottom of " in node.span.text:
        return f"on the bottom of {nouns.words(context, node.zone)}"
    return zones.towards(zones.place(context, node.zone))
