"""Conditions as clauses, to follow "if" or "while"."""

from __future__ import annotations

import re

from rulebender.dsl.program import INT, Design, Kind, Member, Operator, Routine, tree as t
from rulebender.dsl.wording import english, groups, nouns, says, triggers
from rulebender.dsl.wording.english import Clause, Noun
from rulebender.dsl.wording.voice import Voice

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_COMPARED = {"<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least ", "==": "", "!=": "not "}
_COUNTED = {"<": "fewer than {}", "<=": "{} or fewer", ">": "more than {}", ">=": "{} or more", "==": "exactly {}"}
_COUNTED |= {"!=": "other than {}"}


def conjuncts(test: t.Expression | None) -> list[t.Expression]:
    if isinstance(test, t.Apply) and test.name == "and":
        return [inner for part in test.arguments for inner in conjuncts(part)]
    return [test] if test else []


def all_of(voice: Voice, tests: list[t.Expression]) -> str:
    tests = [test for test in tests if not ((known := voice.constant(test)) and known.value)] or tests
    return english.listing([_part(voice, test, True) if tests[1:] else condition(voice, test) for test in tests])


def condition(voice: Voice, test: t.Expression, holds: bool = True) -> str:
    match test := voice.resolve(test):
        case t.Apply(name="not", arguments=(inner,)):
            return condition(voice, inner, not holds)
        case t.Apply(name="and" | "or" as name, arguments=parts):
            joint = "and" if (name == "and") == holds else "or"
            open_ = [part for part in parts if not voice.constant(part)] or parts
            return english.listing([_part(voice, part, holds) for part in open_], joint)
        case t.Apply(name="if", arguments=(choice, one, other)):
            first = f"{condition(voice, choice)} and {condition(voice, one, holds)}"
            return f"{first}, or else {condition(voice, other, holds)}"
        case t.Get(local=local) if isinstance(meaning := voice.meanings.get(local), t.Expr) and voice.patient:
            with voice.inside():
                return condition(voice, meaning, holds)
        case t.Call(routine=Routine(body=(t.Return(value=t.Expr() as body),)) as routine) if _opens(voice, routine):
            with voice.inside(routine.parameters, test.arguments):
                return condition(voice, body, holds)
    return clause(voice, test, holds).statement()


def _opens(voice: Voice, routine: Routine) -> bool:
    """A value with no wording is spelt out, unless its name reads as a verb or its definition is long."""
    named = routine.parameters and routine.name.startswith(("is_", "has_", "can_", "was_"))
    return not routine.worded.says and not named and voice.depth < 3 and len(list(t.walk(routine))) < 20


def _part(voice: Voice, test: t.Expression, holds: bool) -> str:
    said = condition(voice, test, holds)
    if isinstance(test, t.Apply) and test.name in ("and", "or"):
        return f"{'either' if (test.name == 'or') == holds else 'both'} {said}"
    return said


def clause(voice: Voice, test: t.Expression, holds: bool = True) -> Clause:
    def said(value: t.Expression) -> Noun:
        return nouns.noun(voice, value)

    match test:
        case t.Apply(name=name, arguments=(left, right)) if name in _OPPOSITE and (name != "==" or left.type is INT):
            return _comparison(voice, name if holds else _OPPOSITE[name], left, right)
        case t.Apply(name="==", arguments=(left, t.Const(value=None)) | (t.Const(value=None), left)):
            return _exists(voice, left).negated(holds)
        case t.Apply(name="same design", arguments=(thing, t.Const(value=Design() as design))):
            found = Clause(said(thing), "is", f" {english.indefinite(voice.settings.name(design))}")
        case t.Apply(name="==" | "same design", arguments=(left, right)):
            found = Clause(said(left), "is", f" {said(right).text}")
        case t.IsKind(thing=thing, kind=kind):
            found = Clause(said(thing), "is", f" {english.indefinite(voice.called(kind))}")
        case t.Apply(name="in play", arguments=(thing,)):
            found = Clause(said(thing), "is", " in play")
        case t.Apply(name="in", arguments=(t.Const(value=Member()) as member, items)):
            found = Clause(said(items), "includes", f" {said(member).text}")
        case t.Apply(name="in", arguments=(item, t.Apply(name="contents", arguments=(zone,)))):
            found = Clause(said(item), "is", f" {groups.within(said(zone).text)}")
        case t.Apply(name="in", arguments=(item, items)):
            found = Clause(said(item), "is", f" {groups.group(voice, items).one()}")
        case t.Apply(name="empty", arguments=(t.Apply(name="contents", arguments=(zone,)),)):
            place = said(zone).text
            found = Clause(Noun(place, english.is_plural(place)), "is", " empty")
        case t.Apply(name="any" | "all" as name, arguments=(t.Query(result=t.Expr() as inner) as query,)):
            return _quantified(voice, query, inner, name == "all", holds)
        case t.Apply(name="any" | "empty" as name, arguments=(items,)):
            return _there_is(groups.group(voice, items), holds == (name == "any"))
        case t.Apply(name="adjacent", arguments=(one, other)):
            found = Clause(said(one), "is", f" next to {said(other).text}")
        case t.During(routine=routine):
            found = triggers.under_way(voice, routine)
        case t.Call(routine=routine, arguments=arguments):
            found = says.clause(voice, routine, arguments)
            found = found if found.subject else Clause(english.YOU, "can", f" {found.infinitive}")
        case t.Choice(player=player, prompt=prompt):
            question = "".join(p if isinstance(p, str) else said(p).text for p in (prompt.parts if prompt else ()))
            found = Clause(said(player), "agrees", f" to {question[:1].lower()}{question[1:].rstrip('?')}")
        case t.Read(thing=thing, field=read):
            found = _flag(said(thing) if thing else Noun("the game"), voice.label(read.name))
        case t.Get(local=local):
            found = _flag(english.IT, english.spaced(local.name))
        case t.Const() if known := voice.constant(test):
            found = Clause(Noun("the rules"), "allow", " it", negative=not known.value)
        case _:
            found = Clause(english.IT, "succeeds")
    return found.negated(not holds)


def _flag(subject: Noun, name: str) -> Clause:
    verb, space, rest = name.partition(" ")
    if verb in ("is", "has", "can", "was"):
        return Clause(subject, verb, space + rest)
    return Clause(subject, "is", f" {name}")


def _there_is(items: groups.Group, any_: bool) -> Clause:
    if any_:
        return Clause(Noun("there"), "is", f" {items.some('at least one', True)}")
    return Clause(Noun("there", plural=True), "is", f" {items.some('none' if items.whole or items.owner else 'no')}")


def _quantified(voice: Voice, query: t.Query, test: t.Expression, every: bool, holds: bool) -> Clause:
    items = groups.filtered(voice, query)
    if every:
        test = t.Apply(test.span, test.type, Operator.NOT, (test,))
    tests = [part for part in conjuncts(test) if not items.absorb(query.local, part)]
    if tests:
        items.details.append(lambda many: groups.relative(voice, query.local, tests, many))
    return _there_is(items, holds != every)


def _exists(voice: Voice, value: t.Expression) -> Clause:
    value = voice.resolve(value)
    if isinstance(value, t.Get) and value.local in voice.offers:
        return Clause(voice.offers[value.local], "does")
    if isinstance(value, t.Get) and isinstance(value.type, Kind) and value.local in voice.meanings:
        return Clause(Noun("there"), "is", f" any such {voice.called(value.type)}")
    if voice.identity(value) in voice.mentions[-3:]:
        return Clause(Noun("there"), "is", " one")
    said = nouns.noun(voice, value)
    if said.text.startswith("the "):
        return Clause(Noun("there"), "is", f" {english.indefinite(said.text.removeprefix('the '))}")
    for mark, subject in (("your ", english.YOU), ("its ", english.IT), ("their ", english.THEM)):
        if said.text.startswith(mark) and "'s " not in said.text:
            return Clause(subject, "has", f" {english.indefinite(said.text.removeprefix(mark))}")
    owner, mark, owned = said.text.rpartition("'s ")
    return Clause(Noun(owner), "has", f" {english.indefinite(owned)}") if mark else Clause(said, "exists")


def _comparison(voice: Voice, sign: str, left: t.Expression, right: t.Expression) -> Clause:
    if voice.number(left) is not None and voice.number(right) is None:
        sign, left, right = _MIRRORED[sign], right, left
    left, number = voice.resolve(left), voice.number(right)
    if number is not None:
        some = (sign, number) in ((">", 0), (">=", 1), ("!=", 0))
        none = (sign, number) in (("==", 0), ("<", 1), ("<=", 0))
        amount = _COUNTED[sign].format(number)
        one = number == 1 and amount.endswith("1")
        match left:
            case t.Apply(name="count", arguments=(items,)):
                counted = groups.group(voice, items)
                if some or none:
                    return _there_is(counted, some)
                for mark, owner in (("your ", english.YOU), ("their ", english.THEM)):
                    if counted.place[4:].startswith(mark) and "'s " not in counted.place:
                        return Clause(owner, "has", f" {counted.some(amount, one)}")
                return Clause(Noun("there", not one), "is", f" {counted.some(amount, one)}")
            case t.Read(thing=t.Expr() as thing, field=read) if read.role == "var":
                name = voice.label(read.name)
                if not english.is_plural(name):
                    amount = amount.replace("fewer", "less")
                said = f"any {name}" if some or none else f"{amount} {english.singular(name) if one else name}"
                return Clause(nouns.noun(voice, thing), "has", f" {said}", negative=none)
            case t.Call() if some or none:
                measured = nouns.noun(voice, left)
                if match := re.match(r"the (number of )?(\w+ (?:on|in) .*)", measured.text):
                    return Clause(Noun("there", bool(match[1])), "is", f" {'no ' * none}{match[2]}")
                return Clause(measured, "is", f" {_COMPARED[sign]}{number}")
    return Clause(nouns.noun(voice, left), "is", f" {_COMPARED[sign]}{nouns.noun(voice, right).text}")
