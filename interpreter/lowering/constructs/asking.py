"""What all decisions share: picks and chance in decisions.py, and menus in menus.py.

Every decision has one shape: list the options, ask, and start over if told to. Starting over is what lets a bot guess.
It deals the hidden cards afresh in a game that is waiting, and answers AGAIN to get the options of that other world.

An option is a record in OPTIONS: its key, its branch, and its arguments. The branch says which form of option it is,
such as one line of a menu. The key is a hash of the branch's name and of what the arguments are, and not of where they
lie, so a random player takes the same option in two variants of a game for as long as both offer it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import frozen

from rulebender.dsl.program import Kind, Type, item_of, tree as t
from rulebender.dsl.program.strategies import Origin
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.catalog import Branch, enter
from rulebender.interpreter.lowering.constructs import notes
from rulebender.interpreter.lowering.constructs.derived_prompts import DerivedPrompt, derived_prompt, push_prompt
from rulebender.interpreter.lowering.constructs.texts import Parts, push_text
from rulebender.interpreter.lowering.memory import data, seat_bit, table
from rulebender.interpreter.lowering.plan import key_of
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


@frozen
class Question:
    name: str  # the same in every game and variant, as long as its routine is
    seat: c.Expr
    prompt: Parts | DerivedPrompt
    argument_count: int = 1  # the most that any option has
    secret: bool = False
    pick: t.Choice | None = None

    def origin(self, word: str = "") -> Origin | None:
        """That of a pick's option with this word, or of its items."""
        return (self.pick, word) if self.pick else None

    @property
    def width(self) -> int:
        return m.ARGUMENTS + self.argument_count


def next_name(code: FunctionBuilder) -> str:
    code.decision_count += 1
    routine = code.routine
    name = f"{routine.name} #{code.decision_count}"
    if routine.card:
        return f"{routine.card}: {name}"
    if routine.this and isinstance(routine.this.type, Kind):
        return f"{routine.this.type.name}: {name}"
    return name


def seat_of(code: FunctionBuilder, player: c.Expr) -> str:
    return code.keep(call("seat_of", player))


def prompt_of(code: FunctionBuilder, node: t.Menu | t.Choice) -> Parts | DerivedPrompt:
    return node.prompt.parts if node.prompt else derived_prompt(code, node)


@contextmanager
def asking(code: FunctionBuilder, question: Question) -> Iterator[str]:
    """Offer the options inside this.

    Afterwards, the variable that it gives has where the answer's record starts. That is negative if there were none.
    """
    answer = code.keep(m.AGAIN)
    with code.loop(c.equal(answer, m.AGAIN)):
        code.add(c.Truncate(Array.OPTIONS, 0))
        with code.recording():
            code.run("start_labels")
            push_prompt(code, question.prompt, question.seat)
        if question.seat == m.CHANCE:
            yield answer
        else:
            with _listing_for(code, question):
                yield answer
        asked = call("ask", question.seat, key_of(question.name), question.width, int(question.secret))
        code.add(c.Set(answer, asked))


@contextmanager
def _listing_for(code: FunctionBuilder, question: Question) -> Iterator[None]:
    code.asked = question.seat
    if not isinstance(question.prompt, DerivedPrompt):
        notes.tell(code, question.prompt, seat_bit(question.seat))
    yield
    code.asked = None


def answered(answer: c.Expr, offset: int) -> c.Expr:
    return c.Load(Array.OPTIONS, c.add(answer, offset))


def answered_or_zero(answer: c.Expr, offset: int) -> c.Expr:
    return c.Cond(c.at_least(answer, 0), answered(answer, offset), 0)


def new_branch(
    code: FunctionBuilder,
    name: str,
    sources: Sequence[t.Expression],
    origin: Origin | None,
    *,
    card: Type | None = None,
    is_open: bool = False,
    is_added: bool = False,
) -> int:
    """Gives the word that stands for it in an option: its number, over a mask of the arguments that are things.

    One that `is_open` may be given items from elsewhere. One that a hook `is_added` by has that hook's `card` last.
    """
    types = [item_of(source.type) for source in sources]
    drawn_from: list[t.Expression | None] = [None if is_open else source for source in sources]
    if card:
        types.append(card)
        drawn_from.append(None)
    things = sum(1 << index for index, type_ in enumerate(types) if isinstance(type_, Kind))
    number = enter(code.catalog.branches, Branch(name, tuple(types), tuple(drawn_from), is_added, origin))
    return number << m.BRANCH_SHIFT | things


def offer(
    code: FunctionBuilder,
    question: Question,
    branch: int,
    arguments: Sequence[c.Expr],
    label: Parts,
    trailing: Sequence[c.Expr] = (),
) -> int:
    """The `trailing` words end the option's record. It gives the number of the label's phrase."""
    described = code.catalog.branches[branch >> m.BRANCH_SHIFT]
    key = _option_key(code, described, arguments)
    if described.is_added and not code.routine.this:  # two lasting blocks may offer the very same
        key = c.Op(c.Operator.MIX, key, c.Size(Array.OPTIONS))
    padding = [0] * (question.argument_count - len(arguments) - len(trailing))
    code.add(c.Push(Array.OPTIONS, (key, branch, *arguments, *padding, *trailing)))
    if code.asked is not None:
        notes.tell(code, label, seat_bit(code.asked))
    with code.recording():
        code.add(c.Push(Array.LABELS, (c.Size(Array.WORDS),)))
        return push_text(code, label)


def _option_key(code: FunctionBuilder, branch: Branch, arguments: Sequence[c.Expr]) -> c.Expr:
    key: c.Expr = key_of(branch.name)
    if code.plan.for_odds:  # nothing is drawn by its key there, and a die on offer need not be looked at
        return key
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
