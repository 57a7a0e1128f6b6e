"""The built-in statements that change the table, each as one clause."""

from __future__ import annotations

from attrs import evolve

from rulebender.dsl.program import BOOL, ListOf, tree as t
from rulebender.dsl.wording import amounts, english, groups, nouns
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.voice import Voice


def change(voice: Voice, node: t.Node) -> Clause | None:
    """Nothing for a statement that players need not be told of, such as `log`."""

    def said(value: t.Expression) -> str:
        return nouns.noun(voice, value).text

    match node:
        case t.Move():
            return _move(voice, node)
        case t.Assign():
            return _assign(voice, node)
        case t.Shuffle(zone=zone):
            return Clause(None, "shuffle", f" {said(zone)}")
        case t.Destroy(what=what):
            return Clause(None, "remove", f" {said(what)} from the game")
        case t.Show(what=what, player=t.Expr() as player):
            return Clause(nouns.noun(voice, player), "looks", f" at {said(what)}")
        case t.Show(what=what):
            return Clause(None, "reveal", f" {said(what)}")
        case t.End(outcome="won" | "lost" as outcome, players=t.Expr() as players):
            return Clause(nouns.noun(voice, players), "wins" if outcome == "won" else "loses", " the game")
        case t.End():
            return Clause(Noun("the game"), "ends")
    return None


def _move(voice: Voice, node: t.Move) -> Clause:
    what, ordered = node.what, ""
    if isinstance(what, t.Choice) and what.form == "order" and what.items and voice.means(what.player, YOU):
        what, ordered = what.items, " in any order"
    things, zone = nouns.noun(voice, what).text, nouns.noun(voice, node.zone).text
    place = voice.resolve(node.zone)
    if node.position and voice.number(node.position) == 1:
        where = f"on top of {zone}"
    elif node.position:
        where = f"in position {nouns.noun(voice, node.position).text} of {zone}"
    elif isinstance(place, t.Read) and place.field.seen_by == "nobody":
        where = f"on the bottom of {zone}"
    else:
        where = groups.within(zone).replace(" ", "to ", 1)
    return Clause(None, "put", f" {things} {where}{ordered}")


def _assign(voice: Voice, node: t.Assign) -> Clause | None:
    target, value, adding = node.target, node.value, node.operator == "+="
    name = voice.label(target.field.name if isinstance(target, t.Read) else target.local.name)
    thing = target.thing if isinstance(target, t.Read) else None
    known = voice.constant(value)
    if target.type is BOOL and known:
        subject = nouns.noun(voice, thing) if thing else Noun("the game") if isinstance(target, t.Read) else english.IT
        if name.startswith("has "):
            return Clause(subject, f"{'now' if known.value else 'no longer'} has", name.removeprefix("has"))
        if known.value:
            return Clause(None, "mark", f" {subject.text} as {name.removeprefix('is ')}")
        return Clause(subject, "is", f" no longer {name.removeprefix('is ')}")
    counters = english.is_plural(name)
    if node.operator == "=":
        if thing and known and known.value == 0 and not voice.is_player(thing.type):
            return Clause(None, "remove", f" all {name} from {nouns.noun(voice, thing).text}")
        verb = "change" if isinstance(target.type, ListOf) else "set"
        return Clause(None, verb, f" {nouns.noun(voice, target).text} to {nouns.noun(voice, value).text}")
    if not thing:
        changed = nouns.noun(voice, target).text
        return Clause(None, "increase" if adding else "reduce", f" {changed} by {amounts.amount(voice, value).text}")

    def quantity() -> str:
        if counters:
            return amounts.counted(voice, value, english.singular(name), name)
        return f"{amounts.amount(voice, value).text} {name}"

    if voice.is_player(thing.type):
        return Clause(nouns.noun(voice, thing), "gains" if adding else "loses", f" {quantity()}")
    clause = Clause(None, "put" if adding else "remove", f" {quantity()}")
    return evolve(clause, rest=f"{clause.rest} {'on' if adding else 'from'} {nouns.noun(voice, thing).text}")
