"""Numbers in words: "2 damage", "that many cards", "1 less damage", "X damage, where X is ..."."""

from __future__ import annotations

import re

from rulebender.dsl.program import Routine, tree as t
from rulebender.dsl.wording import english, groups, nouns
from rulebender.dsl.wording.english import PREPOSITIONS, Noun
from rulebender.dsl.wording.voice import ANY_AMOUNT, THAT_AMOUNT, Voice

_NUMBER_OF = re.compile(r"the number of (\w+ )?\w+s\b")
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


def amount(voice: Voice, value: t.Expression, countable: bool = False, each: bool = True) -> Noun:
    """A number short enough to stand before its unit. What more there is to say waits for the end of the sentence."""
    value = voice.resolve(value)
    if (number := voice.number(value)) is not None:
        return Noun(str(number), number=number)
    that_much = "that many" if countable else "that much"
    match value:
        case t.Get(local=local):
            meaning = nouns.recall(voice, local)
            if isinstance(meaning, t.Expr):
                with voice.inside():
                    return amount(voice, meaning, countable, each)
            if meaning is ANY_AMOUNT:
                voice.meanings[local] = THAT_AMOUNT
            if meaning is ANY_AMOUNT or len(meaning.text) == 1:
                return meaning
            if meaning in (THAT_AMOUNT, voice.that(local.type)):
                return Noun(that_much)
        case t.Apply(name="+" | "-" as sign, arguments=(left, right)) if voice.means(left, THAT_AMOUNT):
            difference = amount(voice, right, countable, each=False)
            word = "more" if sign == "+" else "fewer" if countable else "less"
            return Noun(f"{difference.text} {word}", number=difference.number)
        case t.Apply(name="*", arguments=(left, right)):
            for factor, other in ((left, right), (right, left)):
                if voice.number(factor) == 2 and voice.means(other, THAT_AMOUNT):
                    return Noun(f"twice {that_much}")
                if (times := voice.number(factor)) and each and _for_each(voice, other):
                    return Noun(str(times), number=times)
    if each and _for_each(voice, value):
        return Noun("1", number=1)
    letter, meanings = voice.letter(), dict(voice.meanings)

    def explained() -> str:
        voice.meanings, voice.last_player = meanings | voice.meanings, None
        return f", where {letter} is {nouns.noun(voice, value).text}"

    voice.asides.append(explained)
    return Noun(letter)


def _for_each(voice: Voice, value: t.Expression) -> bool:
    """Whether it counts things, in which case the sentence will end "for each ..."."""
    if voice.asides:
        return False
    match value:
        case t.Apply(name="count", arguments=(items,)):
            said = groups.group(voice, items).one("each")
        case t.Apply(name="/", arguments=(t.Apply(name="count", arguments=(items,)), by)) if voice.number(by):
            said = groups.group(voice, items).some(f"every {voice.number(by)}")
        case t.Get(local=local) if isinstance(known := voice.meanings.get(local), Noun) and _NUMBER_OF.match(
            known.text
        ):
            said = _each(known.text)
        case t.Read(field=read) if english.is_plural(read.name):
            said = _each(nouns.noun(voice, value).text)
        case t.Call(routine=Routine(says=t.Text(parts=(str() as start, *_)))) if _NUMBER_OF.match(start):
            said = _each(nouns.noun(voice, value).text)
        case _:
            return False
    voice.asides.append(lambda: f" for {said}")
    return True


def _each(number_of: str) -> str:
    """From "the number of charges on this" to "each charge on this"."""
    counted = number_of.removeprefix("the number of ")
    head = re.compile(rf"\w+(?= (?:{PREPOSITIONS}|that|you|they|removed)\b|$)")
    return "each " + head.sub(lambda word: english.singular(word[0]), counted, count=1)


def counted(voice: Voice, value: t.Expression | None, one: str, many: str) -> str:
    """ "a charge", "2 charges"."""
    number = amount(voice, value, countable=True) if value else Noun("1", number=1)
    return english.indefinite(one) if number.text == "1" else f"{number.text} {one if number.number == 1 else many}"


def calculation(voice: Voice, value: t.Apply) -> Noun | None:
    def said(part: t.Expression, *looser: str) -> str:
        part = voice.resolve(part)
        text = nouns.noun(voice, part).text
        return f"({text})" if isinstance(part, t.Apply) and part.name in looser and voice.number(part) is None else text

    match value.name, value.arguments:
        case "-", (left, right) if voice.number(left) == 0:
            return Noun(f"minus {said(right, '+', '-')}")
        case "+" | "-" as sign, (left, right):
            return Noun(f"{said(left, '/')} {_SIGNS[sign]} {said(right, '+', '-', '/')}")
        case "*", (left, right) if 2 in (voice.number(left), voice.number(right)):
            return Noun(f"twice {said(right if voice.number(left) == 2 else left, '+', '-', '/')}")
        case "/", (left, right) if voice.number(right) == 2:
            return Noun(f"half {said(left, '+', '-', '/')}, rounded down")
        case "*" | "/" as sign, (left, right):
            words = f"{said(left, '+', '-', '/')} {_SIGNS[sign]} {said(right, *_SIGNS)}"
            return Noun(words + ", rounded down" * (sign == "/"))
        case "%", (left, right):
            return Noun(f"what is left when {said(left)} is divided by {said(right)}")
        case "count", (items,):
            return Noun(f"the number of {groups.group(voice, items).several()}")
        case "min" | "max" as end, (t.Apply(name="list", arguments=(left, right)),):
            for limit, other in ((right, left), (left, right)):
                if voice.number(limit) is not None:
                    return Noun(f"{said(other)} (at {'most' if end == 'min' else 'least'} {said(limit)})")
            return Noun(f"the {'lower' if end == 'min' else 'higher'} of {said(left)} and {said(right)}")
        case "sum" | "min" | "max" as name, (t.Query(result=t.Read(thing=t.Get() as item, field=read)) as query,) if (
            item.local is query.local
        ):
            word = {"sum": "total", "min": "lowest", "max": "highest"}[name]
            among = groups.filtered(voice, query).all()
            return Noun(f"the {word} {voice.label(read.name)} {'of' if name == 'sum' else 'among'} {among}")
    return None
