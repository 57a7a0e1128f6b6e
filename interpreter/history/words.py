"""Texts that mention things, and values put into words.

A text is kept as separate words until somebody reads it, because each seat may read it differently: a card that a seat
does not know is "a card" to that seat.
"""

from __future__ import annotations

import re
from collections import Counter

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import either
from rulebender.interpreter.history.state import (
    GAME_ID,
    Blank,
    FieldValue,
    Hidden,
    Kept,
    Key,
    Keyed,
    Lasting,
    Place,
    Printed,
    Ref,
    State,
    key_parts,
    unknown,
)

_NEEDS_NO_ARTICLE = re.compile(r"[Tt]he |[A-Z][\w-]*['’]s ")
_PLURAL_ENDING = re.compile(r"(?<=\w)\((e?s)\)")


@frozen
class Mention:
    """A thing in a text. In a seat's log, one that the seat did not know has neither `id` nor `name`."""

    id: int
    name: str | None
    kind: str
    known: int


Word = str | int | Mention
Words = tuple[Word | tuple[Word, ...], ...]


def say(words: Words) -> str:
    """The words as one text. An ending such as the one in `card(s)` follows the number or list before it."""
    text = ""
    plural = True
    for word in words:
        if isinstance(word, str):
            text += _PLURAL_ENDING.sub(r"\1" if plural else "", word)
        elif isinstance(word, tuple):
            text += _listed(word)
            plural = len(word) != 1
        elif isinstance(word, Mention):
            text += word.name or unknown(word.kind)
        else:
            text += str(word)
            plural = word != 1
    return text


def _listed(items: tuple[Word, ...]) -> str:
    """Unknown things are counted after the others, as their place in the list could give them away."""
    names = []
    unknown_kinds: Counter[str] = Counter()
    for item in items:
        if isinstance(item, Mention) and item.name is None:
            unknown_kinds[item.kind] += 1
        else:
            names.append(say((item,)))
    names += [_counted(kind, count) for kind, count in unknown_kinds.items()]
    return either(names, "and") or "nothing"


def tallied(things: list[Mention]) -> str:
    """A list whose order does not matter, with each name once: "3 x Copper and Estate"."""
    copies = Counter(thing.name for thing in things if thing.name)
    names = [name if count == 1 else f"{count} x {name}" for name, count in copies.items()]
    unknown_things = [thing for thing in things if not thing.name]
    return _listed((*names, *unknown_things))


def _counted(kind: str, count: int) -> str:
    if count == 1:
        return unknown(kind)
    if kind == "Card":
        return f"{count} cards"
    return f"{count} {kind} cards"


def mentions(words: Words) -> list[Mention]:
    """The things that a text names, those in its lists included."""
    found = []
    for word in words:
        found += [item for item in (word if isinstance(word, tuple) else (word,)) if isinstance(item, Mention)]
    return found


def words_for(words: Words, seat: int | None) -> Words:
    """The words without the things that the seat does not know. The referee, who is `None`, knows them all."""
    if seat is None:
        return words
    seen: list[Word | tuple[Word, ...]] = []
    for word in words:
        if isinstance(word, tuple):
            seen.append(tuple(_word_for(item, seat) for item in word))
        else:
            seen.append(_word_for(word, seat))
    return tuple(seen)


def _word_for(word: Word, seat: int) -> Word:
    if isinstance(word, Mention) and not word.known >> seat & 1:
        return evolve(word, id=0, name=None)
    return word


def player_name(seat: int) -> str:
    return f"Player {seat + 1}"


def capitalised(text: str) -> str:
    """A name such as `a1` keeps its case."""
    if text[1:2].isdigit():
        return text
    return text[:1].upper() + text[1:]


@frozen
class Spelling:
    """What the places that show values spell differently. `name` and `several` are formats with one gap."""

    secret: str = "secret"
    true: str = "true"
    false: str = "false"
    empty: str = "nothing"
    name: str = "{}"
    several: str = "{}"
    uses_labels: bool = True


PLAIN = Spelling()
AS_SCRIPTED = Spelling(empty="[]", name='"{}"', several="[{}]", uses_labels=False)


def in_words(value: FieldValue | Place, state: State, spelling: Spelling = PLAIN) -> str:
    """A value as a person reads it. Things are named as this state, or view, names them."""
    match value:
        case Keyed():
            parts = [f"{in_words(part, state, spelling)} for {key_in_words(key, state)}" for key, part in value.items()]
            return "; ".join(parts)
        case ():
            return spelling.empty
        case tuple():
            items = [in_words(item, state, spelling) for item in value]
            return spelling.several.format(", ".join(items))
        case Ref(id_) if id_ in state.things:
            return spelling.name.format(state.things[id_].name)
        case Ref() | Hidden():
            return spelling.secret
        case Printed(name):
            return spelling.name.format(name)
        case Place():
            return zone_in_words(value, state)
        case str() if spelling.uses_labels:
            return state.box.label(value)
        case bool():
            return spelling.true if value else spelling.false
        case None:
            return "none"
    return str(value)


def key_in_words(key: Key, state: State) -> str:
    """Such as "Player 1", or "Player 1 and fire"."""
    return " and ".join(
        player_name(part) if isinstance(part, int) else state.box.label(part) for part in key_parts(key)
    )


def label_for(name: str, key: Key | None, state: State) -> str:
    """A field's label, with the key of one of its values if there is one: "holds for Player 2"."""
    label = state.box.label(name)
    return label if key is None or key == () else f"{label} for {key_in_words(key, state)}"


def field_in_words(holder: int, name: str, state: State, key: Key | None = None) -> str:
    """Such as "the round", "Player 1's hand", or "b1's holds for Player 2"."""
    label = label_for(name, key, state)
    if holder == GAME_ID:
        return with_article(label)
    return f"{state.things[holder].name}'s {label}"


def with_article(label: str) -> str:
    """Such as "the deck" and "the dealer's deck", but "Amon's deck" and "The Vault"."""
    if _NEEDS_NO_ARTICLE.match(label):
        return label
    return f"the {label}"


def zone_in_words(place: Place, state: State) -> str:
    holder = state.things[place.holder]
    if holder.kind == "Cell":
        return holder.name
    return field_in_words(place.holder, place.zone, state)


_IN_A_SENTENCE = Spelling(secret="something hidden")


def describe(effect: Lasting, state: State) -> str:
    """One of the state's `in_force`, as a sentence that starts with the name of its source."""
    if not effect.wording:
        return f"{effect.name}: a lasting effect, which only its script describes."
    sentence = ""
    for part in effect.wording:
        if isinstance(part, Blank):
            sentence += _kept_in_words(effect.kept[part.name], state)
        else:
            sentence += part
    return f"{effect.name}: {capitalised(sentence)}"


def _kept_in_words(value: Kept, state: State) -> str:
    if isinstance(value, tuple) and value:
        return either([in_words(item, state, _IN_A_SENTENCE) for item in value], "and")
    return in_words(value, state, _IN_A_SENTENCE)
