"""Lowers choices and chance.

Every decision has one shape: list the options, ask, and start over if told to. Starting over is what lets a bot guess.
It deals the hidden cards afresh in a game that is waiting, and answers AGAIN to get the options of that other world.

An option is a record in OPTIONS: its key, its branch, and its arguments. The branch says which form of option it is,
such as one line of a menu. The key is a hash of the branch's name and of what the arguments are, and not of where they
lie, so a random player takes the same option in two variants of a game for as long as both offer it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import assert_never

from attrs import evolve, frozen

from rulebender.dsl.program import ChoiceForm, Kind, Local, Operator, Type, item_of, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.catalog import Branch, SiteRole, enter
from rulebender.interpreter.lowering.constructs import sequences
from rulebender.interpreter.lowering.constructs.texts import Parts, push_text
from rulebender.interpreter.lowering.memory import data, register, table
from rulebender.interpreter.lowering.plan import key_of
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

_USUAL_PROMPT = ("Choose one",)


@frozen
class _Question:
    name: str  # the same in every game and variant, as long as its routine is
    seat: c.Expr
    prompt: Parts
    argument_count: int = 1  # the most that any option has
    secret: bool = False

    @property
    def width(self) -> int:
        return m.ARGUMENTS + self.argument_count


# ---------------------------------------------------------------- choosing from a list


def choice(code: FunctionBuilder, node: t.Choice) -> c.Expr:
    question = _Question(_next_name(code), _seat(code, node.player), _prompt(node), secret=node.secret)
    if node.form is ChoiceForm.AGREE:
        return _agree(code, evolve(question, argument_count=0, secret=False))
    assert node.items
    match node.form:
        case ChoiceForm.ONE:
            return _pick_one(code, question, node.items, way_out=None)
        case ChoiceForm.MAY:
            return _pick_one(code, question, node.items, way_out="None")
        case ChoiceForm.EXACTLY | ChoiceForm.ORDER:
            return _pick_several(code, question, node.items, node.amount, way_out=None)
        case ChoiceForm.UP_TO:
            return _pick_several(code, question, node.items, node.amount, way_out="Done")
        case _:
            assert_never(node.form)


def _prompt(node: t.Choice) -> Parts:
    if node.prompt:
        return node.prompt.parts
    if node.form is ChoiceForm.ORDER:
        return ["Which comes next?"]
    return _USUAL_PROMPT


def _agree(code: FunctionBuilder, question: _Question) -> c.Expr:
    with _asking(code, question) as answer:
        _offer_word(code, question, "Yes")
        _offer_word(code, question, "No")
    return c.equal(answer, 0)


def _pick_one(code: FunctionBuilder, question: _Question, items: t.Expression, way_out: str | None) -> str:
    """Gives the item that was picked, or `none`. `way_out` is the label of an option to pick nothing."""
    branch = _new_branch(code, question.name, [items])
    with _asking(code, question) as answer:
        sequences.each(code, items, lambda item: _offer_item(code, question, branch, items, item))
        if way_out:
            with code.when(c.Size(Array.OPTIONS)):  # with nothing to pick, nobody is asked
                _offer_word(code, question, way_out)
    return code.keep(_answered_or_zero(answer, m.ARGUMENTS))


def _pick_several(
    code: FunctionBuilder, question: _Question, items: t.Expression, amount: t.Expression | None, way_out: str | None
) -> str:
    """Asks for one item at a time, since there may be far too many sets of them to list."""
    wanted = code.keep(code.value(amount) if amount else m.HUGE)
    start = sequences.start_building(code)
    sequences.gather(code, items)
    unpicked = sequences.StoredList(Array.LISTS, code.keep(call("built", start)))
    branch = _new_branch(code, question.name, [items])
    with code.loop(c.both(c.greater(wanted, 0), unpicked.count)):
        with _asking(code, question) as answer:
            sequences.each_stored(code, unpicked, lambda item: _offer_item(code, question, branch, items, item))
            if way_out:
                _offer_word(code, question, way_out)
        code.break_if(c.unequal(_answered(answer, m.BRANCH), branch))
        picked = _answered(answer, m.ARGUMENTS)
        code.add(c.Push(Array.BUILDING, (picked,)))
        code.run("strike", unpicked.address, picked)
        code.increase(wanted, -1)
    return code.keep(call("built", start))


# ---------------------------------------------------------------- menus


def menu(code: FunctionBuilder, node: t.Menu, lower_block: Callable[[FunctionBuilder, t.Block], None]) -> None:
    prompt = node.prompt.parts if node.prompt else _USUAL_PROMPT
    argument_count = max(len(option.each) for option in node.options)
    question = _Question(_next_name(code), _seat(code, node.player), prompt, argument_count)
    branches = _menu_branches(code, question, node.options)

    with _asking(code, question) as answer:
        for option, branch in branches.items():
            code.line(option.label.span, SiteRole.CONDITION)
            _offer_line(code, question, option, branch, option.each)
        code.line(node.span, SiteRole.CONDITION)

    taken = code.keep(_answered_or_zero(answer, m.BRANCH))
    for option, branch in branches.items():
        with code.when(c.equal(taken, branch)):
            code.line(option.label.span, SiteRole.OPTION)
            for offset, query in enumerate(option.each, m.ARGUMENTS):
                code.places[query.local] = code.keep(_answered(answer, offset))
            lower_block(code, option.body)


def _menu_branches(code: FunctionBuilder, question: _Question, options: Sequence[t.Option]) -> dict[t.Option, int]:
    """A line's branch is named by its label as written, with a `+` for each earlier line that has the same."""
    branches = {}
    earlier: list[str] = []
    for option in options:
        label = option.label.span.text
        pluses = "+" * earlier.count(label)
        branches[option] = _new_branch(code, f"{question.name} {label}{pluses}", option.each)
        earlier.append(label)
    return branches


def _offer_line(
    code: FunctionBuilder, question: _Question, option: t.Option, branch: int, loops: Sequence[t.Query]
) -> None:
    """Offers a line of a menu for each item of each of its `for`s, of which `loops` are still to be written."""
    if not loops:
        with code.when(code.value(option.guard) if option.guard else 1):
            arguments = [code.places[query.local] for query in option.each]
            _offer(code, question, branch, arguments, option.label.parts)
        return

    def offer_for(item: c.Expr) -> None:
        code.places[loops[0].local] = item
        _offer_line(code, question, option, branch, loops[1:])

    sequences.each(code, loops[0], offer_for)


# ---------------------------------------------------------------- chance


def random_item(code: FunctionBuilder, items: t.Expression) -> str:
    """Where chance is dictated, as in a test, it is asked like a player."""
    question = _Question(_next_name(code), m.CHANCE, ["What does chance bring?"])
    result = code.keep(0)
    with code.when(register(m.MANUAL_CHANCE)):
        code.add(c.Set(result, _pick_one(code, question, items, way_out=None)))
    with code.otherwise():
        count, item_at = _indexed(code, items)
        with code.when(c.greater(count, 0)):
            drawn = call("draw", key_of(question.name))
            index = code.keep(c.Op(c.Operator.REMAINDER, drawn, count))
            code.add(c.Set(result, item_at(index)))
            if isinstance(item_of(items.type), Kind):
                code.run("note_pick", result, 0)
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


# ---------------------------------------------------------------- asking


def _next_name(code: FunctionBuilder) -> str:
    code.decision_count += 1
    routine = code.routine
    name = f"{routine.name} #{code.decision_count}"
    if routine.card:
        return f"{routine.card}: {name}"
    if routine.this and isinstance(routine.this.type, Kind):
        return f"{routine.this.type.name}: {name}"
    return name


def _seat(code: FunctionBuilder, player: t.Expression) -> str:
    return code.keep(call("seat_of", code.atom_of(player)))


@contextmanager
def _asking(code: FunctionBuilder, question: _Question) -> Iterator[str]:
    """Offer the options inside this.

    Afterwards, the variable that it gives has where the answer's record starts. That is negative if there were none.
    """
    answer = code.keep(m.AGAIN)
    with code.loop(c.equal(answer, m.AGAIN)):
        code.add(c.Truncate(Array.OPTIONS, 0))
        with code.recording():
            code.run("start_labels")
            push_text(code, question.prompt)
        yield answer
        asked = call("ask", question.seat, key_of(question.name), question.width, int(question.secret))
        code.add(c.Set(answer, asked))


def _answered(answer: c.Expr, offset: int) -> c.Expr:
    return c.Load(Array.OPTIONS, c.add(answer, offset))


def _answered_or_zero(answer: c.Expr, offset: int) -> c.Expr:
    return c.Cond(c.at_least(answer, 0), _answered(answer, offset), 0)


def _new_branch(code: FunctionBuilder, name: str, sources: Sequence[t.Expression]) -> int:
    """Gives the word that stands for it in an option: its number, over a mask of the arguments that are things."""
    types = tuple(item_of(source.type) for source in sources)
    things = sum(1 << index for index, type_ in enumerate(types) if isinstance(type_, Kind))
    number = enter(code.catalog.branches, Branch(name, types, tuple(sources)))
    return number << m.BRANCH_SHIFT | things


def _offer(code: FunctionBuilder, question: _Question, branch: int, arguments: Sequence[c.Expr], label: Parts) -> None:
    key = _option_key(code, code.catalog.branches[branch >> m.BRANCH_SHIFT], arguments)
    padding = [0] * (question.argument_count - len(arguments))
    code.add(c.Push(Array.OPTIONS, (key, branch, *arguments, *padding)))
    with code.recording():
        code.add(c.Push(Array.LABELS, (c.Size(Array.WORDS),)))
        push_text(code, label)


def _offer_word(code: FunctionBuilder, question: _Question, word: str) -> None:
    branch = _new_branch(code, f"{question.name} {word}", [])
    _offer(code, question, branch, [], [word])


def _offer_item(code: FunctionBuilder, question: _Question, branch: int, items: t.Expression, item: c.Expr) -> None:
    """Its label is the item itself, which a text can show only by way of a local."""
    local = Local("", items.span, item_of(items.type))
    code.places[local] = item
    _offer(code, question, branch, [item], [t.Get(items.span, local.type, local)])


def _option_key(code: FunctionBuilder, branch: Branch, arguments: Sequence[c.Expr]) -> c.Expr:
    key: c.Expr = key_of(branch.name)
    combine = c.Operator.BIT_XOR  # which is enough for the first argument, as the name's key is a hash already
    for argument, type_ in zip(arguments, branch.arguments, strict=True):
        key = c.Op(combine, key, _argument_key(code, argument, type_))
        combine = c.Operator.MIX
    return key


def _argument_key(code: FunctionBuilder, argument: c.Expr, type_: Type) -> c.Expr:
    if not isinstance(type_, Kind):
        return argument
    of_thing = table(argument, m.KEY)
    if argument in code.solid:
        return of_thing
    of_design = data(c.subtract(m.FACE_KEY, argument))
    return c.Cond(c.less(argument, 0), of_design, of_thing)
