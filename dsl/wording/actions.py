"""Statements as the instructions of a card."""

from __future__ import annotations

import re
from functools import partial

from attrs import evolve, frozen

from rulebender.dsl.program import BOOL, INT, VOID, Assignment, ChoiceForm, ListOf, Local, Operator, Routine, tree as t
from rulebender.dsl.wording import amounts, changes, conditions, english, groups, nouns, says, triggers
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.voice import Voice, is_brief

_SPELT_OUT = 40


@frozen
class Step:
    """One instruction. A `closed` one has a condition or an aside of its own, and so must end its sentence."""

    text: str
    clause: Clause | None = None
    closed: bool = False


def paragraph(steps: list[Step], lead: str = "") -> str:
    """Steps as sentences, short of the first capital and the last stop.

    After a `lead` such as "when you pass, ", the first sentence takes as many steps as it can.
    """
    sentences: list[str] = []
    run = next((index for index, step in enumerate(steps) if step.closed), len(steps)) if lead else 1
    for part in [steps[: max(run, 1)], *([step] for step in steps[max(run, 1) :])] if steps else []:
        text = in_turn(part)
        sentences.append(f"then {text}" if sentences and re.match("if (?!(you|they) do\\b)", text) else text)
    return ". ".join(english.capital(text) if index else lead + text for index, text in enumerate(sentences))


def in_turn(steps: list[Step]) -> str:
    """Steps within one sentence."""
    said = [step.text for step in steps] or ["nothing happens"]
    if any(step.closed for step in steps[:-1]):
        return "; then ".join(said)
    return f"{', '.join(said[:-1])}, then {said[-1]}" if said[1:] else said[0]


def _nested(steps: list[Step]) -> str:
    """Steps under a condition or in a loop, where a full stop would seem to end that."""
    return in_turn(steps).replace(". Otherwise, ", ", or else ").replace(". If ", "; if ")


def block(voice: Voice, nodes: t.Block) -> list[Step]:
    steps: list[Step] = []
    for index, node in enumerate(nodes):
        mentions, said = len(voice.mentions), len(steps)
        match node:
            case t.If(
                branches=((t.Apply(name="==", arguments=(t.Get(), t.Const(value=None))), (t.Return(value=None),)),),
                otherwise=(),
            ):
                pass  # that nothing happens to nobody goes without saying
            case t.If(branches=((test, (t.Return(value=None),)),), otherwise=()) if voice.patient:
                unless = t.Apply(test.span, BOOL, Operator.NOT, (test,))
                with voice.inside():
                    return steps + _if(voice, t.If(node.span, ((unless, nodes[index + 1 :]),), ()))
            case t.Let() if counters := _spent(voice, nodes[index : index + 2]):
                name, holder = voice.label(counters.field.name), counters.thing
                source = f" from {nouns.noun(voice, holder).text}" if holder else ""
                steps.append(step(voice, Clause(None, "remove", f" any number of {name}{source}")))
                voice.meanings[node.local] = Noun(f"the number of {name} removed")
            case t.Assign() if _spent(voice, nodes[max(0, index - 1) : index + 1]):
                pass
            case t.Let():
                steps += _let(voice, node, nodes[index + 1 :])
            case _ if index and nodes[index - 1].span.text == node.span.text and isinstance(node, t.Do) and steps:
                steps.append(Step("do so again"))
            case _:
                steps += _statement(voice, node)
        if len(steps) > said and not isinstance(node, t.Let):
            voice.forget(voice.mentions[mentions:])
    return steps


def _spent(voice: Voice, pair: t.Block) -> t.Read | None:
    """The counters, if you pick a number up to how many there are, and then take that many away."""
    match pair:
        case (
            t.Let(local=local, value=t.Choice(player=player, items=t.Apply(name="range", arguments=(low, high)))),
            t.Assign(target=t.Read() as counters, operator="-=", value=t.Get() as taken),
        ) if taken.local is local and voice.identity(high) == voice.identity(counters):
            if voice.number(low) == 0 and voice.means(player, YOU) and english.is_plural(counters.field.name):
                return counters
    return None


def step(voice: Voice, clause: Clause) -> Step:
    clause = evolve(clause, rest=voice.finish(clause.rest))
    return Step(clause.order(), clause, ", " in clause.rest)


def _statement(voice: Voice, node: t.Node) -> list[Step]:
    match node:
        case t.Do(call=call):
            return _do(voice, call)
        case t.If():
            return _if(voice, node)
        case t.For():
            return _for(voice, node)
        case t.Repeat(times=times, body=body):
            number = amounts.amount(voice, times, countable=True).text
            often = voice.finish({"1": "once", "2": "twice"}.get(number, f"{number} times"))
            return _led(f"do this {often}: ", block(voice, body))
        case t.While(condition=test, body=body):
            lead = f"for as long as {conditions.condition(voice, test)}, " if test else "do this again and again: "
            return _led(lead, block(voice, body))
        case t.AtOnce(body=body):
            return block(voice, body)
        case t.Menu():
            return _menu(voice, node)
        case t.Lasting():
            return triggers.lasting(voice, node)
        case t.Return(value=t.Expr() as value):
            return [step(voice, Clause(Noun("the result"), "is", f" {nouns.noun(voice, value).text}"))]
        case t.Break() | t.Return():
            return [Step("stop")]
        case t.Expire():
            return [Step("this effect ends")]
    clause = changes.change(voice, node)
    return [step(voice, clause)] if clause else []


def _led(lead: str, steps: list[Step]) -> list[Step]:
    return [Step(lead + _nested(steps), closed=True)] if steps else []


def _do(voice: Voice, call: t.Expression) -> list[Step]:
    match call:
        case t.Call(routine=routine, arguments=arguments):
            if not _spelt_out(voice, routine):
                return _call(voice, routine, arguments)
            steps = []
            voice.adopt(routine)
            with voice.inside(routine.parameters, arguments):
                for local, argument in zip(routine.parameters, arguments, strict=True):
                    if not is_brief(argument):
                        steps += _let(voice, t.Let(call.span, local, argument), routine.body)
                return steps + block(voice, routine.body)
        case t.Perform(thing=thing, ability=ability):
            name = "effects" if not ability.says else f"{triggers.heading(voice, ability).lower()} effects"
            return [step(voice, Clause(None, "carry out", f" the {name} of {nouns.noun(voice, thing).text}"))]
        case t.Create():
            made = nouns.created(voice, call)
            return [step(voice, Clause(None, "create", f" {made} {groups.within(nouns.noun(voice, call.zone).text)}"))]
        case t.Choice():
            return [_choose(voice, call)]
    return []


def _spelt_out(voice: Voice, routine: Routine) -> bool:
    """Whether to say what an effect does, for want of a `says`. Its name must serve if that would be long."""
    if routine.worded.says or routine.role == "phase" or voice.depth > 1:
        return False
    return routine.role == "on" or (routine.result is VOID and len(list(t.walk(routine))) <= _SPELT_OUT)


def _call(voice: Voice, routine: Routine, arguments: tuple[t.Expression, ...]) -> list[Step]:
    if routine.role == "phase":
        with voice.inside(routine.worded.parameters, arguments):
            return [step(voice, Clause(None, "carry out", f" {triggers.phase(voice, routine.worded, 'an extra')}"))]
    for index, pick in enumerate(arguments):
        if isinstance(pick, t.Choice) and pick.type is not INT and pick.type is not BOOL:
            leads = says.is_about(voice, routine, index)
            if leads or not voice.means(pick.player, YOU):
                local = Local("", pick.span, pick.type)
                first = _let(voice, t.Let(pick.span, local, pick), ())
                if voice.is_player(pick.type):
                    voice.meanings[local] = voice.that(pick.type)
                named = (*arguments[:index], t.Get(pick.span, pick.type, local), *arguments[index + 1 :])
                return _by_chooser(first, _call(voice, routine, named))
    # An effect that is given `none` does nothing, so a pick that may be declined makes the whole of it optional.
    optional = next((one for one in arguments if isinstance(one, t.Choice) and one.form == "may"), None)
    if optional and voice.means(optional.player, YOU):
        arguments = tuple(evolve(optional, form=ChoiceForm.ONE) if one is optional else one for one in arguments)
        done = step(voice, says.clause(voice, routine, arguments))
        return [_may(YOU, [done])]
    return [step(voice, says.clause(voice, routine, arguments))]


def _by_chooser(picking: list[Step], doing: list[Step]) -> list[Step]:
    """An order about what somebody else has picked is theirs to carry out."""
    match picking, doing:
        case [Step(clause=Clause(subject=Noun(plural=False)) as pick)], [Step(clause=Clause(subject=None) as order)]:
            both = evolve(pick, rest=f"{pick.rest} and {english.third_person(order.verb)}{order.rest}")
            return [Step(both.order(), both, doing[0].closed)]
    return picking + doing


def _may(player: Noun, steps: list[Step]) -> Step:
    first = steps[0].clause
    if first and (first.subject or YOU) in (player, english.THEM if player != YOU else YOU):
        lead = evolve(first, subject=player).modal("may")
    elif first and first.subject:
        lead = f"{player.subject} may have {first.subject.text} {first.infinitive}"
    else:
        return Step(f"if {Clause(player, 'wishes').statement()}, {in_turn(steps)}", closed=True)
    if steps[1:]:
        return Step(f"{lead}. If {'you' if player == YOU else 'they'} do, {in_turn(steps[1:])}", closed=True)
    return Step(lead, closed=steps[0].closed)


def _choose(voice: Voice, choice: t.Choice, letter: str = "") -> Step:
    player = nouns.noun(voice, choice.player)
    if choice.form == "agree":
        return step(voice, conditions.clause(voice, choice))
    picked = nouns.picks(voice, choice, verb_says_may=True).text
    picked = picked.replace("a number", f"a number {letter}", 1) if letter else picked
    verb = "secretly " * choice.secret + ("puts" if choice.form == "order" else "chooses")
    done = step(voice, Clause(player, verb, f" {picked}"))
    return _may(player, [done]) if choice.form == "may" else done


def _let(voice: Voice, node: t.Let, rest: t.Block) -> list[Step]:
    """A name for a calculation says nothing by itself. A pick is made where it is used, if that is once and at once."""
    local, value = node.local, node.value
    acts = any(_acts(part) for part in t.walk(value))
    if local.mutable and local.type is not INT:
        start = t.Assign(node.span, t.Get(node.span, local.type, local), Assignment.SET, value)
        return [] if voice.constant(value) else _statement(voice, start)
    straight = rest[:1] and isinstance(rest[0], t.Do | t.Move | t.Destroy | t.Show) and _uses(local, rest[:1]) == 1
    chance = isinstance(value, t.Apply) and value.name == "random"
    picked = chance or (isinstance(value, t.Choice) and voice.means(value.player, YOU) and value.form != "may")
    inline = (straight and picked and not _used_later(local, rest)) if acts else not _goes_stale(node, rest)
    if not local.mutable and (inline or value.type is BOOL):
        voice.meanings[local] = value
        return []
    many = isinstance(local.type, ListOf)
    said = voice.that(local.type)
    if local.type is INT:
        said = Noun(voice.letter())
        if isinstance(value, t.Choice) and isinstance(value.items, t.Apply) and value.items.name == "range":
            steps = [_choose(voice, value, said.text)]
        else:
            steps = [step(voice, Clause(None, "let", f" {said.text} be {nouns.noun(voice, value).text}"))]
    elif isinstance(value, t.Choice):
        steps, said = [_choose(voice, value)], Noun(f"the chosen {voice.called(local.type, many)}", many)
        if value.form == "may":
            voice.offers[local] = YOU if voice.means(value.player, YOU) else english.THEM
    elif not acts and _uses(local, rest[:1]) and not isinstance(rest[0], t.Lasting):
        voice.meanings[local] = partial(nouns.noun, voice, value)
        return []
    elif not acts:
        steps = [step(voice, Clause(None, "note", f" {nouns.noun(voice, value).text}"))]
    else:
        steps = _do(voice, value) or [step(voice, Clause(None, "take", f" {nouns.noun(voice, value).text}"))]
    voice.meanings[local] = said
    if local.type is not INT and not voice.is_player(local.type):
        voice.last = local
    return steps


def _used_later(local: Local, rest: t.Block) -> bool:
    """Whether a name is still needed once the next statement has changed the table."""
    following = next((index for index, node in enumerate(rest) if not isinstance(node, t.Let)), len(rest))
    lasts = rest[following:] and isinstance(rest[following], t.Lasting | t.For | t.While | t.Repeat)
    return len(rest) > _SPELT_OUT or _uses(local, rest[following + (not lasts) :]) > 0


def _goes_stale(node: t.Let, rest: t.Block) -> bool:
    """Whether saying its definition where it is used might mean something else by then."""
    parts = list(t.walk(node.value))
    fields = (part.field for part in parts if isinstance(part, t.Read) and part.field.name != "owner")
    changing = any(isinstance(part, t.Call) for part in parts) or any(field.role != "printed" for field in fields)
    return changing and not isinstance(node.local.type, ListOf) and _used_later(node.local, rest)


def _acts(node: t.Node) -> bool:
    match node:
        case t.Choice() | t.Create() | t.Perform() | t.Apply(name="random"):
            return True
    return isinstance(node, t.Call) and node.routine.role != "value"


def _uses(local: Local, nodes: t.Block) -> int:
    return sum(isinstance(node, t.Get) and node.local is local for node in t.walk(nodes))


def _if(voice: Voice, node: t.If) -> list[Step]:
    parts: list[str] = []
    otherwise = node.otherwise
    for test, body in node.branches:
        if known := voice.constant(test):
            if known.value:
                otherwise = body
                break
            continue
        tests = conditions.conjuncts(test)
        asked = tests.pop() if isinstance(tests[-1], t.Choice) and body else None
        lead = f"if {conditions.all_of(voice, tests)}, " if tests else ""
        player = nouns.noun(voice, asked.player) if isinstance(asked, t.Choice) else None
        steps = block(voice, body)
        if player and steps:
            steps = [_may(player, steps)]
        if steps or len(node.branches) > 1 or otherwise:
            parts.append(voice.finish(lead + (in_turn(steps) if player and not lead else _nested(steps))))
    last = block(voice, otherwise)
    if not parts:
        return last
    return [Step(". Otherwise, ".join([*parts, *([in_turn(last)] if last else [])]), closed=True)]


def _for(voice: Voice, node: t.For) -> list[Step]:
    local = node.each.local
    single = len(node.body) == 1 and isinstance(node.body[0], t.Do | t.Move | t.Assign | t.Destroy | t.Show)
    involved = any(
        isinstance(part, t.Choice) or (isinstance(part, t.Call) and _acts(part) and _spelt_out(voice, part.routine))
        for part in t.walk(node.body)
    )
    if single and not involved and _uses(local, node.body) == 1:
        voice.meanings[local] = lambda: Noun(groups.filtered(voice, node.each).one("each"))
        steps = block(voice, node.body)
        if not callable(voice.meanings[local]):
            return steps
    lead = f"for {groups.filtered(voice, node.each).one('each')}, "
    voice.meanings[local] = voice.that(local.type)
    if not voice.is_player(local.type):
        voice.last = local
    steps = block(voice, node.body)
    if lead == "for each player, " and len(steps) == 1 and steps[0].text.startswith("that player "):
        return [Step(steps[0].text.replace("that", "each", 1), closed=steps[0].closed)]
    return _led(lead, steps)


def _one_of(voice: Voice, query: t.Query) -> Noun:
    return Noun(groups.filtered(voice, query).one())


def _menu(voice: Voice, node: t.Menu) -> list[Step]:
    player = nouns.noun(voice, node.player)
    chooser, last = voice.last_player, voice.last
    options = []
    for option in node.options:
        voice.last_player, voice.last = chooser, last
        for query in option.each:
            voice.meanings[query.local] = partial(_one_of, voice, query)
        text = _nested(block(voice, option.body)) if option.body else "do nothing"
        options.append(f"{text} (if {conditions.condition(voice, option.guard)})" if option.guard else text)
    if len(options) < 2:
        return [Step(text, closed=True) for text in options]
    lead = Clause(player, "chooses", " one").order()
    return [Step(voice.finish(f"{lead}: {'; '.join(options[:-1])}; or {options[-1]}"), closed=True)]
