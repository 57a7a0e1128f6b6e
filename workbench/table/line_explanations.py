"""Why a line of the log happened.

A seat's explanation is made from nothing but the events that it witnessed, so it can hold no secret. The designer's is
made from the referee's events, which also name lines of script.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulebender.dsl.program import Role
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.reasons import amount_credited
from rulebender.interpreter.history.words import player_name
from rulebender.workbench.table.artwork import Artwork, Json
from rulebender.workbench.table.named_cards import FIXTURES, cards_named, face_named, has_words
from rulebender.workbench.table.script_lines import card_name, in_scripts, quoted, quoted_span

_MOST_EARLIER = 5


class LineExplainer:
    def __init__(self, artwork: Artwork, *, for_designer: bool) -> None:
        self._artwork = artwork
        self._rules = artwork.rules
        self._for_designer = for_designer

    def explain(self, events: Sequence[e.Event], index: int) -> Json:
        """`cards` are those that had a part in the event, and `steps` all that was under way, innermost first."""
        event = events[index]
        return {"cards": self._cards(events, index), "steps": self._steps(event)}

    def _steps(self, event: e.Event) -> list[Json]:
        if self._for_designer:
            return [self._routine(link) for link in in_scripts(event.cause)]
        return [{"role": "during", "name": heading} for heading in reversed(event.phases) if heading]

    def _routine(self, link: e.Cause) -> Json:
        name = self._rules.title if link.role == Role.GAME else link.name
        return {
            "role": Role.ABILITY if link.role == Role.ON else link.role,
            "name": e.say(link.heading) or name,
            "source": card_name(link.source),
            **quoted(self._rules, link.file, link.line),
        }

    def _cards(self, events: Sequence[e.Event], index: int) -> list[Json]:
        event = events[index]
        cards = list(self._doer(event))
        has_doer = bool(cards)
        for credit in event.cause.credits if event.cause else ():
            amount = amount_credited(credit, self._rules.box)
            cards.append(self._card(credit.card.name or "", amount, credit.file, credit.line))
        parts = {} if has_doer else self._named_earlier(events, index)
        parts |= {name: "named here" for name in cards_named(event) if name not in parts}
        listed = {card["name"] for card in cards}
        return cards + [self._card(name, part) for name, part in parts.items() if name not in listed]

    def _doer(self, event: e.Event) -> Iterator[Json]:
        """The card whose doing it is, with the line of its own that it had reached."""
        card = event.cause.card if event.cause else None
        if isinstance(event, e.Fired):
            card = event.source
        if not card or not card.name or card.kind in FIXTURES:
            return
        own_lines = [link for link in in_scripts(event.cause) if link.source and link.source.name == card.name]
        if own_lines:
            yield self._card(card.name, "did this", own_lines[0].file, own_lines[0].line)
        else:
            yield self._card(card.name, "did this")

    def _named_earlier(self, events: Sequence[e.Event], index: int) -> dict[str, str]:
        """The rules often act on a card that was declared earlier in the phase, such as an attack.

        It gives the latest few cards that have something to read, each with the first words that named it.
        """
        phases = events[index].phases
        parts: dict[str, str] = {}
        for earlier in reversed(events[:index]):
            if isinstance(earlier, e.Began) and earlier.phases == phases:
                break
            for name in cards_named(earlier):
                is_wanted = name in parts or (len(parts) < _MOST_EARLIER and has_words(self._artwork, name))
                if is_wanted and (isinstance(earlier, e.Said) or name not in parts):
                    parts[name] = f"earlier: {_in_words(earlier)}"
        return dict(reversed(parts.items()))

    def _card(self, name: str, part: str, file: str = "", line: int = 0) -> Json:
        """Without a `file`, the designer is shown where the card is declared."""
        face = face_named(self._artwork, name)
        told: Json = {"name": name, "part": part, "face": face}
        if self._for_designer and file:
            told |= quoted(self._rules, file, line)
        elif self._for_designer and face:
            told |= quoted_span(self._rules, self._rules.design(face["number"]).span)
        return told


def _in_words(event: e.Event) -> str:
    if isinstance(event, e.Said):
        return e.say(event.words)
    assert isinstance(event, e.Chose)
    who = "Chance" if event.seat is None else player_name(event.seat)
    return f"{who} chose: {e.say(event.words)}."
