"""Numbers in words: "2 damage", "that many cards", "1 less damage", "X damage, where X is ...".

A number usually stands before its unit, where there is room for only a word or two. `amount` gives those words, and
leaves the rest of the explanation as an aside for the end of the sentence. `calculation` words a sum in full, for
places where there is room.
"""

from __future__ import annotations

import re
from functools import partial

from rulebender.dsl.program import Operator, Primitive, Routine, tree as t
from rulebender.dsl.wording import english, field_nouns, lists, nouns, says_templates
from rulebender.dsl.wording.context import ANY_AMOUNT, THAT_AMOUNT, Context
from rulebender.dsl.wording.english import Noun
from rulebender.dsl.wording.ledger import GAP

_ONE = Noun("1", number=1)
_NUMBER_OF = re.compile(r"the number of (\w+ )?\w+s\b")
_HEAD_NOUN = re.compile(r"\b\w*[^\Wsui]s\b")

_SUMS = (Operator.ADD, Operator.SUBTRACT)
# A quotient ends in "rounded down", so it needs brackets even within a sum.
_SUMS_AND_QUOTIENTS = (*_SUMS, Operator.DIVIDE)
_ALL_ARITHMETIC = (*_SUMS_AND_QUOTIENTS, Operator.MULTIPLY)


def amount(context: Context, value: t.Expression, countable: bool = False, for_each: bool = True) -> Noun:
    """A number short enough to stand before its unit. What more there is to say waits for the end of the sentence.

    A `countable` unit takes "many" and "fewer". `for_each` is false where "1 ... for each card" would be misread.
    """
    value = context.resolve(value)
    number = context.number(value)
    if number is not None:
        return Noun(str(number), number=number)

    context.ledger.note(value)
    that_much = "that many" if countable else "that much"
    match value:
        case t.Get(local=local):
            meaning = nouns.recall(context, local)
            if not isinstance(meaning, Noun):
                with context.inside():
                    return amount(context, meaning, countable, for_each)
            if meaning is ANY_AMOUNT:
                context.meanings[local] = THAT_AMOUNT
                bound = context.bounds.get(local)
                return Noun(bound if countable else bound.replace("fewer", "less")) if bound else meaning
            is_letter = len(meaning.text) == 1 or meaning.text == GAP
            if is_letter or local in context.given:
                return meaning
            if meaning in (THAT_AMOUNT, context.that(local.type)):
                return Noun(that_much)
        case t.Apply(name=name, arguments=(left, right)) if _changes_that_amount(context, value):
            difference = amount(context, right, countable, for_each=False)
            less = "fewer" if countable else "less"
            direction = "more" if name is Operator.ADD else less
            return Noun(f"{difference.text} {direction}", number=difference.number)
        case t.Apply(name=Primitive.MAX | Primitive.MIN) if limited := _limited(context, value, countable):
            return limited
        case t.Apply(name=Operator.MULTIPLY, arguments=(left, right)):
            for factor, other in ((left, right), (right, left)):
                times = context.number(factor)
                if times == 2 and context.means(other, THAT_AMOUNT):
                    return Noun(f"twice {that_much}")
                if times and for_each and _add_for_each(context, other):
                    return Noun(str(times), number=times)
    if for_each and _add_for_each(context, value):
        return _ONE
    return _as_letter(context, value)


def _limited(context: Context, value: t.Apply, countable: bool) -> Noun | None:
    """From `max(1, amount - 1)` to "1 less", and an aside: ", to a minimum of 1"."""
    match value.arguments:
        case (t.Apply(name=Operator.LIST, arguments=(one, other)),):
            for limit, limited in ((one, other), (other, one)):
                if _changes_that_amount(context, limited) and context.number(limit) is not None:
                    end = "minimum" if value.name is Primitive.MAX else "maximum"
                    said = amount(context, limited, countable, for_each=False)
                    context.asides.append(partial(", to a {} of {}".format, end, context.number(limit)))
                    return said
    return None


def _changes_that_amount(context: Context, value: t.Expression) -> bool:
    """The words "1 more" are understood only where an `instead of` lets the very same effect go on."""
    match value:
        case t.Apply(name=name, arguments=(left, right)) if name in _SUMS and value in context.adjusted:
            uses_it_again = any(isinstance(node, t.Get) and context.means(node, THAT_AMOUNT) for node in t.walk(right))
            return context.means(left, THAT_AMOUNT) and not uses_it_again
    return False


def is_a_tally(context: Context, value: t.Expression) -> bool:
    """Whether it is a count, or a multiple of one, which reads best as "2 for each card"."""
    match context.resolve(value):
        case t.Apply(name=Operator.MULTIPLY | Operator.DIVIDE, arguments=parts):
            return any(is_a_tally(context, part) for part in parts) and any(map(context.peek, parts))
        case t.Apply(name=Primitive.COUNT):
            return True
    return False


def in_full(context: Context, value: t.Expression) -> str:
    """A number with no unit after it, where there is room to say all of it: "2 more than that card's cost"."""
    match context.resolve(value):
        case t.Get(local=local) if definition := context.definition(local):
            nouns.recall(context, local)
            with context.inside():
                return in_full(context, definition) if context.can_expand else nouns.words(context, definition)
        case t.Apply(name=name, arguments=(left, right)) as total if name in _SUMS and context.number(total) is None:
            difference = context.number(right)
            if difference is not None:
                context.ledger.note(total)
                return f"{difference} {'more' if name is Operator.ADD else 'less'} than {nouns.words(context, left)}"
    return nouns.words(context, value)


def counted(context: Context, value: t.Expression | None, one: str, many: str) -> str:
    """A number with its unit: "a charge", or "2 charges". With no value, it is one."""
    number = amount(context, value, countable=True) if value else _ONE
    if number.text == "1":
        return english.indefinite(one)
    unit = one if number.number == 1 else many
    return f"{number.text} {unit}"


def _as_letter(context: Context, value: t.Expression) -> Noun:
    letter = context.letter(value.span)
    meanings = dict(context.meanings)

    def explanation() -> str:
        # By the end of the sentence, the parameters that the value uses may have lost their meanings.
        context.meanings = meanings | context.meanings
        context.last_player = None
        context.drop_rivals(context.mentions[-2:])
        return f", where {letter} is {nouns.words(context, value)}"

    context.asides.append(explanation)
    return Noun(letter)


def _add_for_each(context: Context, value: t.Expression) -> bool:
    """If the value counts things, makes the sentence end "for each ...". A sentence has room for only one such end."""
    if context.asides:
        return False
    each = _each_counted(context, value)
    if each:
        context.asides.append(lambda: f" for {each}")
    return bool(each)


def _each_counted(context: Context, value: t.Expression) -> str:
    """What a value counts, as "each card in your hand". It is empty if the value is not a count."""
    value = context.resolve(value)
    match value:
        case t.Apply(name=Primitive.COUNT, arguments=(items,)):
            context.ledger.note(value)
            return lists.group(context, items).one("each")
        case t.Apply(name=Operator.DIVIDE, arguments=(dividend, divisor)) if size := context.number(divisor):
            match context.resolve(dividend):
                case t.Apply(name=Primitive.COUNT, arguments=(items,)) as count:
                    context.ledger.note(value, count)
                    return lists.group(context, items).some(f"every {size}")
        case t.Get(local=local):
            meaning = context.meanings.get(local)
            if isinstance(meaning, Noun) and _NUMBER_OF.match(meaning.text):
                return _as_each(meaning.text)
        case t.Read(field=read) if english.is_plural(context.label(read.name)):
            return _as_each(nouns.words(context, value))
        case t.Call(routine=Routine(says=t.Text(parts=(str() as opening, *_)))) if _NUMBER_OF.match(opening):
            return _as_each(nouns.words(context, value))
    return ""


def _as_each(number_of: str) -> str:
    """From "the number of charges on this" to "each charge on this"."""
    things = number_of.removeprefix("the number of ")
    return "each " + _HEAD_NOUN.sub(lambda head: english.singular(head[0]), things, count=1)


# ---------------------------------------------------------------- calculations in full


def calculation(context: Context, value: t.Apply) -> Noun | None:
    """Arithmetic, or a built-in function of numbers, if there is a better wording for it than its table's."""
    match value.name, value.arguments:
        case Operator() as sign, (left, right) if sign in _ALL_ARITHMETIC:
            return Noun(_arithmetic(context, sign, left, right))
        case Operator.REMAINDER, (left, right):
            return Noun(f"what is left when {nouns.words(context, left)} is divided by {nouns.words(context, right)}")
        case Primitive.ABS, (t.Apply(name=Operator.SUBTRACT, arguments=(left, right)) as difference,):
            context.ledger.note(difference)
            return Noun(f"the difference between {nouns.words(context, left)} and {nouns.words(context, right)}")
        case Primitive.COUNT, (items,):
            return Noun(f"the number of {lists.group(context, items).several()}")
        case Primitive.MIN | Primitive.MAX, (t.Apply(name=Operator.LIST, arguments=(left, right)),):
            return Noun(_one_of_two(context, Primitive(value.name), left, right))
        case Primitive.SUM | Primitive.MIN | Primitive.MAX, (t.Query() as query,):
            return _over_a_field(context, Primitive(value.name), query)
    return None


def _arithmetic(context: Context, sign: Operator, left: t.Expression, right: t.Expression) -> str:
    def operand(part: t.Expression, bracketed: tuple[Operator, ...] = _SUMS_AND_QUOTIENTS) -> str:
        part = context.resolve(part)
        text = nouns.words(context, part)
        if isinstance(part, t.Apply) and part.name in bracketed and context.number(part) is None:
            return f"({text})"
        return text

    match sign, context.number(left), context.number(right):
        case Operator.SUBTRACT, 0, _:
            return f"minus {operand(right, _SUMS)}"
        case Operator.SUBTRACT, _, _:
            return f"{operand(left, (Operator.DIVIDE,))} minus {operand(right)}"
        case Operator.ADD, _, _:
            return f"{operand(left, (Operator.DIVIDE,))} plus {operand(right)}"
        case Operator.MULTIPLY, 2, _:
            return f"twice {operand(right)}"
        case Operator.MULTIPLY, _, 2:
            return f"twice {operand(left)}"
        case Operator.MULTIPLY, _, _:
            return f"{operand(left)} times {operand(right, _ALL_ARITHMETIC)}"
        case Operator.DIVIDE, _, 2:
            return f"half {operand(left)}, rounded down"
    return f"{operand(left)} divided by {operand(right, _ALL_ARITHMETIC)}, rounded down"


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
        case t.Read(thing=thing, field=field, keys=keys) as read if t.is_use_of(query.local, thing):
            if any(t.is_use_of(query.local, node) for node in t.walk(keys)):
                return None
            name = field_nouns.keyed(context, read, context.label(field.name))
        case t.Call(routine=routine, arguments=(thing,)) as read if t.is_use_of(query.local, thing):
            name = says_templates.SaysTemplate(context, routine.worded).statistic()
            if not name:
                return None
        case _:
            return None
    context.ledger.note(read)
    items = lists.filtered(context, query).all()
    if summary is Primitive.SUM:
        return Noun(f"the total {name} of {items}")
    end = "lowest" if summary is Primitive.MIN else "highest"
    return Noun(f"the {end} {name} among {items}")
