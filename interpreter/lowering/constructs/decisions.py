"""Lowers picks and chance. asking.py says how any decision is put."""

from collections.abc import Callable
from typing import assert_never

from attrs import evolve

from rulebender.dsl.program import ChoiceForm, Kind, Local, Operator, item_of, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import notes, probing, sequences
from rulebender.interpreter.lowering.constructs.asking import (
    Question,
    answered,
    answered_or_zero,
    asking,
    new_branch,
    next_name,
    offer,
    prompt_of,
    seat_of,
)
from rulebender.interpreter.lowering.constructs.derived_prompts import DerivedPrompt
from rulebender.interpreter.lowering.constructs.texts import Parts
from rulebender.interpreter.lowering.memory import lists, register, seat_bit, table
from rulebender.interpreter.lowering.plan import key_of
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

# ---------------------------------------------------------------- choosing from a list


def choice(code: FunctionBuilder, node: t.Choice) -> c.Expr:
    name = next_name(code)
    if code.is_recipe:
        return _pick_at_random(code, node, key_of(name))
    seat = seat_of(code, code.atom_of(node.player))
    question = Question(name, seat, _prompt(code, node), secret=node.secret, pick=node)
    if node.form is ChoiceForm.AGREE:
        return _agree(code, evolve(question, argument_count=0, secret=False))
    assert node.items
    match node.form:
        case ChoiceForm.ONE:
            return _pick_one(code, question, node.items, way_out=None)
        case ChoiceForm.MAY if node.quiet:
            return _pick_quietly(code, question, node.items)
        case ChoiceForm.MAY:
            return _pick_one(code, question, node.items, way_out="None")
        case ChoiceForm.EXACTLY | ChoiceForm.ORDER:
            return _pick_several(code, question, node.items, node.amount, way_out=None)
        case ChoiceForm.UP_TO:
            return _pick_several(code, question, node.items, node.amount, way_out="Done")
        case _:
            assert_never(node.form)


def _prompt(code: FunctionBuilder, node: t.Choice) -> Parts | DerivedPrompt:
    if node.form is ChoiceForm.ORDER and not node.prompt:
        return ["Which comes next?"]
    return prompt_of(code, node)


def _agree(code: FunctionBuilder, question: Question) -> c.Expr:
    with asking(code, question) as answer:
        _offer_word(code, question, "Yes")
        refusal = _offer_word(code, question, "No")
    if code.routine.card:  # to turn down what a card offers is not worth a line of the log
        code.catalog.idle_labels.add(refusal)
    return c.equal(answer, 0)


def _pick_one(code: FunctionBuilder, question: Question, items: t.Expression, way_out: str | None) -> str:
    """Gives the item that was picked, or `none`. `way_out` is the label of an option to pick nothing."""
    branch = new_branch(code, question.name, [items], question.origin())
    with asking(code, question) as answer:
        sequences.each(code, items, lambda item: _offer_item(code, question, branch, items, item))
        probing.options(code, question.width)
        if way_out:
            with code.when(c.Size(Array.OPTIONS)):  # with nothing to pick, nobody is asked
                _offer_word(code, question, way_out)
    return code.keep(answered_or_zero(answer, m.ARGUMENTS))


def _pick_quietly(code: FunctionBuilder, question: Question, items: t.Expression) -> str:
    """The player is asked even if there is nothing to pick, so the game goes the same way as when they decline."""
    branch = new_branch(code, question.name, [items], question.origin())
    refusal = new_branch(code, f"{question.name} None", [], question.origin("None"))
    with asking(code, question) as answer:
        sequences.each(code, items, lambda item: _offer_item(code, question, branch, items, item))
        label = offer(code, question, refusal, [], ["None"])
    code.catalog.quiet_refusals[label] = refusal
    return code.keep(answered(answer, m.ARGUMENTS))


def _pick_several(
    code: FunctionBuilder, question: Question, items: t.Expression, amount: t.Expression | None, way_out: str | None
) -> str:
    """Asks for one item at a time, since there may be far too many sets of them to list."""
    wanted = code.keep(code.value(amount) if amount else m.HUGE)
    start = sequences.start_building(code)
    unpicked = sequences.StoredList(Array.LISTS, _new_list(code, items))
    branch = new_branch(code, question.name, [items], question.origin())
    may_be_guessed = question.secret or items in code.layout.secrets.secret or items in code.layout.secrets.face_down
    guesses = code.keep(register(m.GUESS_COUNT)) if may_be_guessed else None
    with code.loop(c.both(c.greater(wanted, 0), unpicked.count)):
        with asking(code, question) as answer:
            if guesses:
                _list_again_after_a_guess(code, question, items, unpicked, start, guesses)
            sequences.each_stored(code, unpicked, lambda item: _offer_item(code, question, branch, items, item))
            if way_out:
                _offer_word(code, question, way_out)
        code.break_if(c.unequal(answered_or_zero(answer, m.BRANCH), branch))
        picked = answered(answer, m.ARGUMENTS)
        code.add(c.Push(Array.BUILDING, (picked,)))
        code.run("strike", unpicked.address, picked)
        code.increase(wanted, -1)
    return code.keep(call("built", start))


def _new_list(code: FunctionBuilder, items: t.Expression) -> str:
    """A copy that nothing else uses."""
    start = sequences.start_building(code)
    sequences.gather(code, items)
    return code.keep(call("built", start))


def _list_again_after_a_guess(
    code: FunctionBuilder,
    question: Question,
    items: t.Expression,
    unpicked: sequences.StoredList,
    picked: str,
    guesses: str,
) -> None:
    assert isinstance(unpicked.address, str)
    if isinstance(items, t.Get):
        notes.point_out(code, items, seat_bit(question.seat))
    with code.when(c.unequal(guesses, register(m.GUESS_COUNT))):
        code.add(c.Set(guesses, register(m.GUESS_COUNT)))
        code.add(c.Set(unpicked.address, _new_list(code, items)))
        code.assigned_a_list_to_variable(unpicked.address)
        are_things = int(isinstance(item_of(items.type), Kind))
        code.run("strike_picked", unpicked.address, picked, key_of(question.name), int(question.secret), are_things)


def _pick_at_random(code: FunctionBuilder, node: t.Choice, key: int) -> c.Expr:
    """What a guess takes a secret choice to have been."""
    assert node.items
    items = _new_list(code, node.items)
    may_stop = int(node.form in (ChoiceForm.MAY, ChoiceForm.UP_TO))
    if node.form in (ChoiceForm.ONE, ChoiceForm.MAY):
        picked = code.keep(call("picked_at_random", items, 1, may_stop, key))
        return c.Cond(lists(picked), lists(picked, 1), 0)
    wanted = code.value(node.amount) if node.amount else m.HUGE
    return code.keep(call("picked_at_random", items, wanted, may_stop, key))


# ---------------------------------------------------------------- chance


def random_item(code: FunctionBuilder, items: t.Expression) -> str:
    """Where chance is dictated, as in a test, it is asked like a player."""
    question = Question(next_name(code), m.CHANCE, ["What does chance bring?"])
    result = code.keep(0)

    def draw() -> None:
        count, item_at = _indexed(code, items)
        with code.when(c.greater(count, 0)):
            drawn = call("draw", key_of(question.name))
            index = code.keep(c.Op(c.Operator.REMAINDER, drawn, count))
            code.add(c.Set(result, item_at(index)))
            if isinstance(item_of(items.type), Kind) and not code.is_recipe:
                code.run("note_pick", result, 0)

    if code.is_recipe:
        draw()
        return result
    with code.when(register(m.MANUAL_CHANCE)):
        probing.chance(code, items)
        code.add(c.Set(result, _pick_one(code, question, items, way_out=None)))
    with code.otherwise():
        draw()
    return result


def _indexed(code: FunctionBuilder, items: t.Expression) -> tuple[c.Expr, Callable[[c.Expr], c.Expr]]:
    """How many items there are, and how to get one by its index from 0."""
    match items:
        case t.Apply(name=Operator.CONTENTS, arguments=(written_zone,)):
            zone = code.atom_of(written_zone)
            return table(zone, m.SIZE), lambda index: call("thing_at", zone, c.add(index, 1))
        case t.Apply(name=Operator.RANGE, arguments=ends):
            low, high = code.atoms_of(ends)
            return c.add(c.subtract(high, low), 1), lambda index: c.add(low, index)
    listed = sequences.stored(code, items)
    first = c.add(listed.address, 1)
    return listed.count, lambda index: c.Load(listed.array, c.add(first, index))


# ---------------------------------------------------------------- options


def _offer_word(code: FunctionBuilder, question: Question, word: str) -> int:
    """Gives the number of its label's phrase."""
    branch = new_branch(code, f"{question.name} {word}", [], question.origin(word))
    return offer(code, question, branch, [], [word])


def _offer_item(code: FunctionBuilder, question: Question, branch: int, items: t.Expression, item: c.Expr) -> None:
    """Its label is the item itself, which a text can show only by way of a local."""
    local = Local("", items.span, item_of(items.type))
    code.places[local] = item
    offer(code, question, branch, [item], [t.Get(items.span, local.type, local)])
