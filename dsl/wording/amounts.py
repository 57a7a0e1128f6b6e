"""Numbers in words: "2 damage", "that many cards", "1 less damage", "X damage, where X is ...".

A number usually stands before its unit, where there is room for only a word or two. `amount` gives those words, and
leaves the rest of the explanation as an aside for the end of the sentence.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from attrs import frozen

from rulebender.dsl.program import Operator, Primitive, Routine, tree as t
from rulebender.dsl.wording import calculations, conditions, english, field_nouns, lists, nouns, stocks
from rulebender.dsl.wording.context import ANY_AMOUNT, THAT_AMOUNT, Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.rewriting import ALL_ARITHMETIC, SUMS
from rulebender.dsl.wording.sentence_parts import THIS, Noun

_ONE = Noun("1", number=1)
# A plain count, with no sum or limit after it that "for each" would misplace.
_NUMBER_OF = re.compile(
    r"the number of (?!.*(,(?! an? )|\(|\b(plus|minus|times|divided|up to|at most|at least|beyond|m..imum)\b))"
)
_NO_MODIFIER = re.compile(rf"{english.PREPOSITIONS}|of|and|or|that|who|which|you|they|it|{{}}|.*'s")
_MOST_MODIFIERS = 2
_SINGULAR_VERB = re.compile(r"^ (that|who|which) (are|have|do|cost)\b")


@frozen
class Scale:
    """The form of a number that counts up or down from something: "+2", "2 less". `opposite` is for a negative one.

    Every number of an amount must have that form. In "-1, plus 1 for each card", the second would go the wrong way.
    """

    form: str
    opposite: str

    def words(self, number: object) -> str:
        text = str(number)
        return self.opposite.format(text[1:]) if text.startswith("-") else self.form.format(text)

    def reversed(self, really: bool = True) -> Scale:
        return Scale(self.opposite, self.form) if really else self


PLAIN = Scale("{}", "-{}")
SIGNED = Scale("+{}", "-{}")
MORE = Scale("{} more", "{} less")
MORE_OF_THEM = Scale("{} more", "{} fewer")


def scale_between(before: str, after: str) -> Scale:
    """That of a number which has these words around it."""
    if before.endswith(("+", "-")):
        return SIGNED.reversed(before.endswith("-"))
    if word := re.match(r" (?:[\w()]+ )?(more|less|fewer)\b", after):
        return (MORE_OF_THEM if word[1] == "fewer" else MORE).reversed(word[1] != "more")
    return PLAIN


def amount(
    context: Context,
    value: t.Expression,
    countable: bool = False,
    for_each: bool = True,
    can_wait: bool = False,
    scale: Scale = PLAIN,
) -> Noun:
    """A number short enough to stand before its unit. What more there is to say waits for the end of the sentence.

    A `countable` unit takes "many" and "fewer". `for_each` is false where "1 ... for each card" would be misread.
    If the whole number `can_wait`, there may be no words at all before the unit: "gain gold equal to its cost".
    The caller puts this number on its `scale`. Those that wait are put on it here.
    """
    value = context.resolve(value)
    number = context.number(value)
    if number is not None:
        return Noun(str(number), number=number)

    context.ledger.note(value)
    that_much = "that many" if countable else "that much"
    match value:
        case t.Get(local=local) if callable(context.meanings.get(local)):
            # Its words are made only once, so they must wait until they can be said in full.
            context.awkward(value.span, "it goes through a range of numbers, and reads like algebra")
        case t.Get(local=local):
            meaning = nouns.recall(context, local)
            if not isinstance(meaning, Noun):
                with context.inside():
                    return amount(context, meaning, countable, for_each, can_wait, scale)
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
            change = (MORE_OF_THEM if countable else MORE).reversed(name is Operator.SUBTRACT)
            return Noun(change.words(difference.text), number=difference.number)
        case t.Apply(name=Primitive.MAX | Primitive.MIN):
            if limited := _limited(context, value, countable, for_each, scale):
                return limited
        case t.Choice() if (most := stocks.picked_up_to(context, value)) and (limit := context.number(most)):
            context.ledger.cover(value)
            return Noun(f"up to {limit}", number=limit)
        case t.Apply(name=Operator.IF, arguments=(test, special, usual)) if for_each and not context.asides:
            if not context.peek(test) and context.peek(special) and context.peek(usual):
                other_way = scale.words(context.number(special))
                _wait(context, lambda: f", or {other_way} if {conditions.condition(context, test)}")
                return amount(context, usual)
        case t.Apply(name=name, arguments=(left, right)) if name in SUMS and for_each and not context.asides:
            for base, extra in ((left, right), (right, left)) if name is Operator.ADD else ((left, right),):
                known = context.peek(base)
                if known and known.value and (rate := _rate(context, extra)):
                    _wait(context, partial(_further, scale, rate[0] if name is Operator.ADD else -rate[0], rate[1]))
                    return amount(context, base)
        case t.Apply(name=Operator.MULTIPLY, arguments=(left, right)):
            for factor, other in ((left, right), (right, left)):
                times = context.number(factor)
                if times == 2 and context.means(other, THAT_AMOUNT):
                    return Noun(f"twice {that_much}")
    if for_each and not context.asides and (rate := _rate(context, value)):
        times, each = rate
        _wait(context, lambda: f" for {each()}")
        return Noun(str(times), number=times)
    if can_wait and not context.asides and _is_simple(context, value):
        _wait(context, lambda: f" equal to {nouns.words(context, value)}")
        return Noun("")
    letter = context.letter(value.span)
    _wait(context, lambda: f", where {letter} is {nouns.words(context, value)}")
    return Noun(letter)


def _further(scale: Scale, times: int, each: Callable[[], str]) -> str:
    if scale == PLAIN:
        return f", {'but' if times < 0 else 'plus'} {MORE.words(times)} for {each()}"
    return f", and {scale.words(times)} for {each()}"


def _is_simple(context: Context, value: t.Expression) -> bool:
    """Whether "equal to" can go before it. "Equal to its cost plus 1" would leave in doubt what the 1 is added to."""
    value = context.resolve(value)
    if not isinstance(value, t.Apply):
        return True
    parts = value.arguments if value.name in (*ALL_ARITHMETIC, Primitive.MIN, Primitive.MAX, Operator.LIST) else ()
    return value.name not in (*SUMS, Operator.IF, Operator.RANDOM) and all(_is_simple(context, one) for one in parts)


def _limited(context: Context, value: t.Apply, countable: bool, for_each: bool, scale: Scale) -> Noun | None:
    """From `max(1, amount - 1)` to "1 less", and an aside: ", to a minimum of 1".

    Those words limit the outcome. A limit on a tally is on the change, and so has others: ", up to 3 in all".
    """
    is_a_cap = value.name is Primitive.MIN
    parts = calculations.limit_on(context, value)
    if not parts:
        return None
    number, limited = context.number(parts[0]), parts[1]
    if _changes_that_amount(context, limited):
        aside = f", to a {'maximum' if is_a_cap else 'minimum'} of {number}"
    elif for_each and not context.asides and is_a_tally(context, limited) and (is_a_cap or scale != SIGNED.reversed()):
        aside = f", {'up to' if is_a_cap else 'but at least'} {scale.words(number)} in all"
    else:
        return None
    said = amount(context, limited, countable, for_each, scale=scale)
    context.asides.append(lambda: aside)
    return said


def _changes_that_amount(context: Context, value: t.Expression) -> bool:
    """The words "1 more" are understood only where an `instead of` lets the very same effect go on."""
    match value:
        case t.Apply(name=name, arguments=(left, right)) if name in SUMS and value in context.adjusted:
            uses_it_again = any(isinstance(node, t.Get) and context.means(node, THAT_AMOUNT) for node in t.walk(right))
            return context.means(left, THAT_AMOUNT) and not uses_it_again
    return False


def is_a_tally(context: Context, value: t.Expression) -> bool:
    """Whether it is a count, or a multiple of one, which reads best as "2 for each card"."""
    match context.resolve(value):
        case t.Apply(name=Operator.MULTIPLY, arguments=parts):
            return any(is_a_tally(context, part) for part in parts) and any(map(context.peek, parts))
        case t.Apply(name=Operator.DIVIDE, arguments=(dividend, divisor)):
            return is_a_tally(context, dividend) and bool(context.peek(divisor))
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
        # There is no such form for a difference: "at least 1 less than its cost" would mean the opposite.
        case t.Apply(name=Operator.ADD, arguments=(left, right)) as total if context.number(total) is None:
            difference = context.number(right)
            if difference and difference > 0 and not calculations.ends_in_an_aside(context, left):
                context.ledger.note(total)
                return f"{difference} more than {nouns.words(context, left)}"
    return nouns.words(context, value)


def counted(context: Context, value: t.Expression | None, one: str, many: str) -> str:
    """A number with its unit: "a charge", or "2 charges". With no value, it is one."""
    number = amount(context, value, countable=True, can_wait=True) if value else _ONE
    if number.text == "1":
        return english.indefinite(one)
    unit = one if number.number == 1 else many
    return f"{number.text} {unit}".lstrip()


def _wait(context: Context, words: Callable[[], str]) -> None:
    """Leaves words for the end of the sentence. They are made only then, so that no pronoun comes before its noun."""
    meanings = dict(context.meanings)
    last_player = context.last_player
    names_a_thing = re.search(r"\b([A-Z]\w+|cards?)\b", context.words_before)  # which "it" could be taken for

    def aside() -> str:
        # By now, the parameters that the value uses may have lost their meanings.
        context.meanings = meanings | context.meanings
        if context.last_player != last_player:
            context.last_player = None
        context.drop_rivals(context.mentions[-2:])
        if context.last == THIS and names_a_thing:
            context.last = None
        said = words()
        if context.last == THIS:
            context.last = None  # after "for each coin on this", "it" would be the coin
        return said

    context.asides.append(aside)


def _rate(context: Context, value: t.Expression) -> tuple[int, Callable[[], str]] | None:
    """If the value is so many for each of some things: that many, and the words for "each card in your hand"."""
    value = context.resolve(value)
    if isinstance(value, t.Apply) and value.name is Operator.MULTIPLY:
        for factor, other in (value.arguments, value.arguments[::-1]):
            if (times := context.number(factor)) and (each := _each_counted(context, other, is_multiplied=True)):
                context.ledger.note(value)
                return times, each
    each = _each_counted(context, value)
    return (1, each) if each else None


def _each_counted(context: Context, value: t.Expression, is_multiplied: bool = False) -> Callable[[], str] | None:
    value = context.resolve(value)
    match value:
        case t.Apply(name=Primitive.COUNT, arguments=(items,)):
            context.ledger.note(value)
            return lambda: lists.counted(context, items).one("each")
        case t.Apply(name=Operator.DIVIDE, arguments=(dividend, divisor)) if size := context.number(divisor):
            match context.resolve(dividend):
                case t.Apply(name=Primitive.COUNT, arguments=(items,)) as count:
                    context.ledger.note(value, count)
                    return lambda: lists.group(context, items).some(f"every {size}")
                case t.Read() as read if field_nouns.is_counted(context, read):
                    context.ledger.note(value)
                    return lambda: f"every {size} {field_nouns.what_is_counted(context, read)}"
        case t.Get(local=local):
            meaning = context.meanings.get(local)
            if isinstance(meaning, Noun) and _is_a_count(context, meaning.text):
                return partial(_as_each, context, meaning.text)
        case t.Read(field=read) if english.is_plural(context.label(read.name)):
            if not field_nouns.is_stock(context, value):
                return lambda: _as_each(context, nouns.words(context, value))
        case t.Read(field=read, keys=()) if is_multiplied and " " not in context.in_words(read.name):
            if field_nouns.is_counted(context, value):
                return lambda: f"each {field_nouns.what_is_counted(context, value)}"
        case t.Call(routine=Routine(says=t.Text(parts=parts))):
            if _is_a_count(context, "".join(part if isinstance(part, str) else "{}" for part in parts)):
                return lambda: _as_each(context, nouns.words(context, value))
    return None


def _is_a_count(context: Context, text: str) -> bool:
    if not _NUMBER_OF.match(text):
        return False
    head, rest = _split_at_head(context, text)
    is_one_noun = 0 < len(head) <= _MOST_MODIFIERS + 1 and not any(map(_NO_MODIFIER.fullmatch, head))
    return is_one_noun and not rest.startswith((" and ", " or ", ","))


def _split_at_head(context: Context, number_of: str) -> tuple[list[str], str]:
    """The words after "the number of", up to and with the first plural, and the text that follows them."""
    things = number_of.removeprefix("the number of ")
    for word in re.finditer(r"[\w'-]+", things):
        if (english.singular(word[0]) != word[0] and "'" not in word[0]) or context.plural(word[0]) == word[0]:
            return things[: word.end()].split(" "), things[word.end() :]
    return [], things


def _as_each(context: Context, number_of: str) -> str:
    """From "the number of charges on this" to "each charge on this"."""
    head, rest = _split_at_head(context, number_of)
    if head and context.plural(head[-1]) != head[-1]:
        head[-1] = english.singular(head[-1])
    rest = _SINGULAR_VERB.sub(lambda clause: f" {clause[1]} {english.third_person(clause[2])}", rest)
    return f"each {' '.join(head)}{rest}"
