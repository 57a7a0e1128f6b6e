"""Lowers a `show` that tells a fact, and the lapse of facts when a field is set.

The fact's expression is worked out once as things are. Then each other possibility is put in the subject's place for a
moment, and ruled out if the result differs. runtime/facts.py keeps what comes of it.
"""

from typing import Any

import attrs

from rulebender.dsl.program import Field, Kind, Local, tree as t
from rulebender.dsl.program.facts import secret_field, subjects_in
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import notes, things, zones
from rulebender.interpreter.lowering.memory import data, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


def tell(code: FunctionBuilder, node: t.Tell) -> None:
    """A fact is about the table as it is, even in a trigger that looks back. Its trials credit no modifier.

    The hearers come first. They may be picked by a player, and a guess at that moment may change the subject.
    """
    seats = zones.seats_shown(code, node)
    code.credited = set()
    may_look_back, code.may_look_back = code.may_look_back, False
    places = subjects_in(node.what)
    subject = places[0]
    if isinstance(subject, t.Read) and secret_field(subject):
        _tell_of_field(code, node, subject, places, seats)
    else:
        _tell_of_face(code, node, places, seats)
    code.may_look_back = may_look_back


def _tell_of_face(code: FunctionBuilder, node: t.Tell, places: list[t.Expression], seats: c.Expr) -> None:
    """Only the faces of the subject's kind can be tried. So the fact also tells that it is of that kind."""
    kind = min((place.type for place in places if isinstance(place.type, Kind)), key=lambda kind: len(kind.ancestry()))
    topic = code.plan.topic(kind.root)
    thing = code.keep(code.value(places[0]))
    fact = _with_subject(code, node.what, places, thing)
    result = code.keep(code.value(fact))
    count = len(code.layout.topics[kind.root].designs)
    code.spend(count >> 2)
    if not _is_each_in_turn(code, places[0]):
        with code.when(c.greater(thing, 0)):
            code.run("tell_pick", thing, seats)
        notes.point_out(code, places[0], seats)

    with code.when(call("can_be_told", thing, topic)):
        true_face = code.keep(table(thing))
        start = code.keep(call("begin_set", topic))
        possibility = code.keep(0)
        with code.loop(c.less(possibility, count)):
            code.add(c.assign(table(thing), data(data(topic, m.FACES), c.add(possibility, 1))))
            differs = code.keep(1)
            with code.when(things.is_kind(code, thing, kind)):
                code.add(c.Set(differs, c.unequal(code.value(fact), result)))
            with code.when(differs):
                code.run("rule_out", start, possibility)
            code.increase(possibility, 1)
        code.add(c.assign(table(thing), true_face))
        code.run("tell_fact", thing, topic, seats, start)


def _tell_of_field(
    code: FunctionBuilder, node: t.Tell, subject: t.Read, places: list[t.Expression], seats: c.Expr
) -> None:
    """Everybody can see whether an enum is `none`, so of that there is nothing to tell."""
    value = code.keep(code.value(subject))
    fact = _with_subject(code, node.what, places, value)
    result = code.keep(code.value(fact))
    thing = things.holder_of_field(code, subject)
    description = _description(code, subject.field, things.index_of_keys(code, subject))
    topic = code.keep(data(description, m.TOPIC))
    lowest = data(description, m.LOWEST)
    count = data(description, m.GUESSES)
    code.spend(c.Op(c.Operator.SHIFT_RIGHT, count, 2))

    with code.when(c.both(c.at_least(value, lowest), call("can_be_told", thing, topic))):
        start = code.keep(call("begin_set", topic))
        possibility = code.keep(0)
        with code.loop(c.less(possibility, count)):
            code.add(c.Set(value, c.add(lowest, possibility)))
            with code.when(c.unequal(code.value(fact), result)):
                code.run("rule_out", start, possibility)
            code.increase(possibility, 1)
        code.run("tell_fact", thing, topic, seats, start)


def lapse(code: FunctionBuilder, thing: c.Expr, field: Field, index: c.Expr) -> None:
    """After a field has been set. `index` is that of `index_of_keys`."""
    if field in code.layout.topics:
        code.run("lapse", thing, data(_description(code, field, index), m.TOPIC))


def _description(code: FunctionBuilder, field: Field, index: c.Expr) -> c.Expr:
    descriptions = code.plan.described(field)
    if isinstance(index, int):
        return descriptions[index]
    return code.keep(data(code.plan.reserve(descriptions), index))


def _is_each_in_turn(code: FunctionBuilder, subject: t.Expression) -> bool:
    """Whether it is the name of a `for`. A fact about each card of a hand does not say which of them was picked."""
    loops = (node for node in t.walk(code.routine) if isinstance(node, t.For))
    return any(t.is_use_of(loop.each.local, subject) for loop in loops)


def _with_subject(code: FunctionBuilder, fact: t.Expression, places: list[t.Expression], variable: str) -> t.Expression:
    """The fact, reading this variable wherever it names its subject."""
    local = Local("", places[0].span, places[0].type)
    code.places[local] = variable

    def replaced(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(replaced, part))
        if not isinstance(part, t.Expr) or isinstance(part, t.Const):
            return part
        if part in places:
            return t.Get(part.span, part.type, local)
        children = {field.name: replaced(getattr(part, field.name)) for field in attrs.fields(type(part))}
        return attrs.evolve(part, **children)

    result: t.Expression = replaced(fact)
    return result
