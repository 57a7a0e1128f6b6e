"""Sums in full, for where there is room: "half your gold, rounded down", "the total cost of your cards"."""

from __future__ import annotations

import re

from rulebender.dsl.program import Operator, Primitive, tree as t
from rulebender.dsl.wording import english, field_nouns, holdings, lists, nouns, says_templates
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import NAME_IT
from rulebender.dsl.wording.rewriting import ALL_ARITHMETIC, SUMS, count_uses
from rulebender.dsl.wording.sentence_parts import Noun

# A quotient ends in "rounded down", so it needs brackets even within a sum.
_SUMS_AND_QUOTIENTS = (*SUMS, Operator.DIVIDE)
# After "twice" or "minus", it would be unclear whether such words come before the sum or after it.
_HAS_A_TAIL = re.compile(r", rounded | (plus|minus|up to|at most|to a m\w+) |\(to a m|\bm(ax|in)imum\b")
# Words that a "plus 1" would be taken to go on with, unless a comma ends them.
_IS_OPEN = re.compile(
    r"\b(twice|half|times|(lower|higher) of|between|divided|rounded|than|at (most|least)(?! \d+\)))\b| \d+$"
)


def calculation(context: Context, value: t.Apply) -> Noun | None:
    """Arithmetic, or a built-in function of numbers, if there is a better wording for it than its table's."""
    if halved := rounded_up(context, value):
        context.ledger.say_as(value, halved)
        return Noun(f"half {_operand(context, halved)}, rounded up")
    match value.name, value.arguments:
        case Operator() as sign, (left, right) if sign in ALL_ARITHMETIC:
            if sign is Operator.MULTIPLY and not context.peek(left) and not context.peek(right):
                context.awkward(value.span, "it multiplies two numbers, and reads like algebra", NAME_IT)
            return Noun(_arithmetic(context, sign, left, right))
        case Operator.REMAINDER, (left, right):
            return Noun(f"what is left when {nouns.words(context, left)} is divided by {_operand(context, right)}")
        case Primitive.ABS, (t.Apply(name=Operator.SUBTRACT, arguments=(left, right)) as difference,):
            context.ledger.note(difference)
            return Noun(f"the difference between {nouns.words(context, left)} and {_operand(context, right)}")
        case Primitive.COUNT, (items,):
            return Noun(f"the number of {lists.counted(context, items).several()}")
        case Primitive.MIN | Primitive.MAX, (t.Apply(name=Operator.LIST, arguments=(left, right)),):
            return Noun(_one_of_two(context, Primitive(value.name), left, right))
        case Primitive.SUM | Primitive.MIN | Primitive.MAX, (t.Query() as query,):
            summary = _over_a_field(context, Primitive(value.name), query)
            if not summary:
                context.awkward(value.span, "it works a number out from a whole list, and reads like algebra", NAME_IT)
            return summary
    return None


def rounded_up(context: Context, value: t.Apply) -> t.Expression | None:
    """The number that is halved, if this is `(number + 1) / 2`."""
    match value.name, value.arguments:
        case Operator.DIVIDE, (t.Apply(name=Operator.ADD, arguments=(halved, t.Const(value=1))), t.Const(value=2)):
            inner = context.resolve(halved)
            return None if isinstance(inner, t.Apply) and inner.name in ALL_ARITHMETIC else halved
    return None


def ends_in_an_aside(context: Context, value: t.Expression) -> bool:
    """As "your gold (at most 3)" and "1 (or 2 if ...)" do. An aside at the end of a sum could be about all of it."""
    value = context.defined(value)
    if isinstance(value, t.Apply) and value.name is Operator.IF:
        return not context.peek(value.arguments[0])
    return limit_on(context, value) is not None


def limit_on(context: Context, value: t.Expression) -> tuple[t.Expression, t.Expression] | None:
    """The known number and the other, if it is the `min` or `max` of two such."""
    match value:
        case t.Apply(
            name=Primitive.MIN | Primitive.MAX, arguments=(t.Apply(name=Operator.LIST, arguments=(one, other)),)
        ):
            return next((pair for pair in ((one, other), (other, one)) if context.peek(pair[0])), None)
    return None


def _is_one_of(context: Context, value: t.Expression, signs: tuple[Operator, ...]) -> bool:
    value = context.defined(value)
    return isinstance(value, t.Apply) and value.name in signs and not context.peek(value)


def _operand(context: Context, part: t.Expression, bracketed: tuple[Operator, ...] = _SUMS_AND_QUOTIENTS) -> str:
    """What follows a word such as "twice" or "minus". If a reader could not tell where it ends, the card is flagged."""
    is_compound = _is_one_of(context, part, bracketed) or ends_in_an_aside(context, part)
    call = context.defined(part)
    text = nouns.words(context, part)
    if is_compound:
        context.awkward(part.span, "it needs brackets, and reads like algebra", NAME_IT)
    elif isinstance(call, t.Call) and _HAS_A_TAIL.search(text):
        why = f"the words for `{call.routine.name}` end in a limit or a sum, and so need brackets here"
        context.awkward(part.span, why, "move that ending to a `reminder`, name the whole sum in a value with a `says`")
    else:
        return text
    return f"({text})"


def _closed(operand: str) -> str:
    return f"{operand}," if _IS_OPEN.search(operand) else operand


def _arithmetic(context: Context, sign: Operator, left: t.Expression, right: t.Expression) -> str:
    is_swapped = context.peek(right) if sign is Operator.MULTIPLY else ends_in_an_aside(context, right)
    if is_swapped and sign in (Operator.ADD, Operator.MULTIPLY):
        left, right = right, left
    match sign, context.number(left), context.number(right):
        case Operator.SUBTRACT, 0, _:
            return f"minus {_operand(context, right)}"
        case Operator.ADD | Operator.SUBTRACT, _, _:
            first = _closed(nouns.words(context, left))
            return f"{first} {'plus' if sign is Operator.ADD else 'minus'} {_operand(context, right)}"
        case Operator.MULTIPLY, 2, _:
            return f"twice {_operand(context, right)}"
        case Operator.MULTIPLY, _, _:
            return f"{_operand(context, left)} times {_operand(context, right, ALL_ARITHMETIC)}"
        case Operator.DIVIDE, _, 2:
            return f"half {_operand(context, left, ALL_ARITHMETIC)}, rounded down"
    dividend = _closed(_operand(context, left, ALL_ARITHMETIC))
    return f"{dividend} divided by {_operand(context, right, ALL_ARITHMETIC)}, rounded down"


def _one_of_two(context: Context, end: Primitive, left: t.Expression, right: t.Expression) -> str:
    """`min` or `max` of two numbers. If one of them is known, it is a limit on the other."""
    for limit, other in ((right, left), (left, right)):
        if context.number(limit) is not None:
            in_all = " in all" if _is_one_of(context, other, ALL_ARITHMETIC) and context.number(limit) else ""
            bound = "at most" if end is Primitive.MIN else "at least"
            return f"{nouns.words(context, other)} ({bound} {context.number(limit)}{in_all})"
    which = "lower" if end is Primitive.MIN else "higher"
    return f"the {which} of {nouns.words(context, left)} and {_operand(context, right)}"


def _over_a_field(context: Context, summary: Primitive, query: t.Query) -> Noun | None:
    """From `sum(card.cost for card in hand)` to "the total cost of the cards in your hand"."""
    match query.result and context.resolve(query.result):
        case t.Read() as read if summary is Primitive.SUM and (held := _of_all_players(context, query, read)):
            context.ledger.note(read, query.items)
            measure = "number" if english.is_plural(held.unit) else "amount"
            return Noun(f"the {measure} of {held.unit} {holdings.at(context, held.place)}")
        case t.Read(thing=thing, field=field, keys=keys) as read if t.is_use_of(query.local, thing):
            if any(t.is_use_of(query.local, node) for node in t.walk(keys)):
                return None
            if holdings.holding(context, read):
                return _over_places(context, summary, query, read)
            name = field_nouns.keyed(context, read, context.label(field.name))
            if field_nouns.is_stock(context, read):
                name = f"amount of {field_nouns.stock_unit(context, read).removeprefix('of ')}"
            elif english.is_plural(name):
                name = f"number of {name}"
        case t.Call(routine=routine, arguments=(thing,)) as read if t.is_use_of(query.local, thing):
            name = says_templates.SaysTemplate(context, routine.worded).statistic()
            if not name:
                return None
        case _:
            return None
    context.ledger.note(read)
    items = lists.filtered(context, query).all()
    if summary is Primitive.SUM:
        return Noun(f"the total {name} {'among' if ' of ' in name else 'of'} {items}")
    end = "lowest" if summary is Primitive.MIN else "highest"
    return Noun(f"the {end} {name} among {items}")


def _over_places(context: Context, summary: Primitive, query: t.Query, read: t.Read) -> Noun | None:
    """From `sum(region.troops[you] for region in map)` to "the number of troops you have in all Regions"."""
    if summary is not Primitive.SUM:
        return None
    context.meanings[query.local] = lambda: Noun(f"all {lists.filtered(context, query).several()}", plural=True)
    return nouns.noun(context, read)


def _of_all_players(context: Context, query: t.Query, read: t.Read) -> holdings.Holding | None:
    """The holding, if the query goes through every player's."""
    held = holdings.holding(context, read)
    is_everyone = isinstance(query.items, t.Apply) and query.items.name is Operator.PLAYERS and not query.where
    is_of_one_place = held and t.is_use_of(query.local, held.player) and not count_uses(query.local, held.place)
    return held if is_everyone and is_of_one_place and not query.key else None
