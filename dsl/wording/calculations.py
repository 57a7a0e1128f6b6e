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
# After "twice" or "half", it would be unclear whether such words come before the sum or after it.
_HAS_A_TAIL = re.compile(r", rounded | (plus|minus|up to|at most|to a m\w+) |\(to a m")


def calculation(context: Context, value: t.Apply) -> Noun | None:
    """Arithmetic, or a built-in function of numbers, if there is a better wording for it than its table's."""
    if halved := rounded_up(context, value):
        context.ledger.say_as(value, halved)
        return Noun(f"half {nouns.words(context, halved)}, rounded up")
    match value.name, value.arguments:
        case Operator() as sign, (left, right) if sign in ALL_ARITHMETIC:
            return Noun(_arithmetic(context, sign, left, right))
        case Operator.REMAINDER, (left, right):
            return Noun(f"what is left when {nouns.words(context, left)} is divided by {nouns.words(context, right)}")
        case Primitive.ABS, (t.Apply(name=Operator.SUBTRACT, arguments=(left, right)) as difference,):
            context.ledger.note(difference)
            return Noun(f"the difference between {nouns.words(context, left)} and {nouns.words(context, right)}")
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


def _arithmetic(context: Context, sign: Operator, left: t.Expression, right: t.Expression) -> str:
    def operand(part: t.Expression, bracketed: tuple[Operator, ...] = _SUMS_AND_QUOTIENTS) -> str:
        part = context.resolve(part)
        text = nouns.words(context, part)
        is_compound = isinstance(part, t.Apply) and part.name in bracketed and context.number(part) is None
        is_limited = isinstance(part, t.Apply) and part.name in (Primitive.MIN, Primitive.MAX)
        has_a_tail = (is_limited or isinstance(part, t.Call)) and _HAS_A_TAIL.search(text)
        if is_compound or (has_a_tail and sign not in SUMS):
            context.awkward(part.span, "it needs brackets, and reads like algebra", NAME_IT)
            return f"({text})"
        return text

    match sign, context.number(left), context.number(right):
        case Operator.SUBTRACT, 0, _:
            return f"minus {operand(right, SUMS)}"
        case Operator.SUBTRACT, _, _:
            return f"{operand(left, (Operator.DIVIDE,))} minus {operand(right)}"
        case Operator.ADD, _, _:
            return f"{operand(left, (Operator.DIVIDE,))} plus {operand(right)}"
        case Operator.MULTIPLY, 2, _:
            return f"twice {operand(right)}"
        case Operator.MULTIPLY, _, 2:
            return f"twice {operand(left)}"
        case Operator.MULTIPLY, first, second:
            if first is None and second is None:
                context.awkward(left.span, "it multiplies two numbers, and reads like algebra", NAME_IT)
            return f"{operand(left)} times {operand(right, ALL_ARITHMETIC)}"
        case Operator.DIVIDE, _, 2:
            return f"half {operand(left)}, rounded down"
    return f"{operand(left)} divided by {operand(right, ALL_ARITHMETIC)}, rounded down"


def _one_of_two(context: Context, end: Primitive, left: t.Expression, right: t.Expression) -> str:
    """`min` or `max` of two numbers. If one of them is known, it is a limit on the other."""
    for limit, other in ((right, left), (left, right)):
        if context.number(limit) is not None:
            extreme = "maximum" if end is Primitive.MIN else "minimum"
            return f"{nouns.words(context, other)} (to a {extreme} of {nouns.words(context, limit)})"
    which = "lower" if end is Primitive.MIN else "higher"
    return f"the {which} of {nouns.words(context, left)} and {nouns.words(context, right)}"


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
