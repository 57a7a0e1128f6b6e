"""Adds to a line of the log why it happened: the card that did it, and the cards that changed its numbers."""

from collections import Counter

from rulebender.dsl.diagnostics import either
from rulebender.dsl.program import Operation
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Box

_AMOUNTS = {
    Operation.SET_TO: "{value} set to {amount}",
    Operation.MULTIPLY_BY: "{value} times {amount}",
    Operation.AT_LEAST: "{value} of at least {amount}",
    Operation.AT_MOST: "{value} of at most {amount}",
}


def card_behind(event: e.Event) -> str:
    """The name of the card whose doing it is, if the reader may know it."""
    card = event.cause.card if event.cause else None
    return card.name or "" if card else ""


def with_reasons(sentence: str, event: e.Event, box: Box) -> str:
    card = card_behind(event)
    if card and not _names(event, sentence, card):
        sentence = f"{card}: {sentence}"
    if event.cause and event.cause.credits and shows_a_number(event):
        stop = "" if sentence.endswith((".", "!", "?")) else "."
        sentence += f"{stop} That counts {_credited(event.cause.credits, box)}."
    return sentence


def _names(event: e.Event, sentence: str, card: str) -> bool:
    """Whether the sentence is about the card already, and not only about another of the same name."""
    assert event.cause and event.cause.card
    if isinstance(event, e.Said):
        return any(mention.name == card and mention.id == event.cause.card.id for mention in e.mentions(event.words))
    return sentence.startswith((f"{card} ", f"{card}'s "))


def shows_a_number(event: e.Event) -> bool:
    if isinstance(event, e.Said):
        return any(type(word) is int for word in event.words)
    return isinstance(event, e.Changed) and type(event.value) is int


def _credited(credits_: tuple[e.Credit, ...], box: Box) -> str:
    """Such as "+2 power from Banner and -1 cost from Smith, 2 times"."""
    alike = Counter((amount_credited(credit, box), credit.card.name) for credit in credits_)
    parts = []
    for (amount, name), copies in alike.items():
        parts.append(f"{amount} from {name}" if copies == 1 else f"{amount} from {name}, {copies} times")
    return either(parts, "and")


def amount_credited(credit: e.Credit, box: Box) -> str:
    """Such as "+2 power"."""
    value = box.label(credit.value)
    if credit.operation in _AMOUNTS:
        return _AMOUNTS[Operation(credit.operation)].format(value=value, amount=credit.amount)
    change = credit.amount if credit.operation == Operation.ADD else -credit.amount
    return f"{change:+} {value}"
