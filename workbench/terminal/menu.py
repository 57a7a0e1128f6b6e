"""A decision as a person is asked it, and what a typed answer means."""

import math
import re
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.source import loosely
from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.errors import IllegalAnswer
from rulebender.interpreter.history.state import Face
from rulebender.workbench.terminal.card_text import lines_of, paragraph_of
from rulebender.workbench.terminal.rows import Row, Rows
from rulebender.workbench.terminal.sight import Sight, listed, seat_colour

_LONGEST_SINGLE_COLUMN = 5
_SHORTEST_COLUMN = 3
_LONGEST_ECHO = 60
_TYPED_NUMBER = re.compile(r"\+?(-?[0-9]{1,12})[.)]?")
_LETTER = re.compile(r"[^\W\d]")


class Menu:
    """Each option has a *key*, the number to type for it.

    Options that are themselves numbers have those numbers as keys, so that typing 3 never bids 2.
    """

    def __init__(self, decision: Decision, sight: Sight) -> None:
        self.sight = sight
        self._decision = decision
        options = decision.distinct
        self._is_numeric = all(re.fullmatch(r"-?[0-9]+", option.label) for option in options)
        if self._is_numeric:
            self._options = {option.label: option for option in options}
        else:
            self._options = {str(number): option for number, option in enumerate(options, 1)}

    # ------------------------------------------------------------ showing it

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        seat = self._decision.player or 0
        yield Text.assemble((f"Player {seat + 1}: ", f"bold {seat_colour(seat)}"), (self._decision.prompt, "bold"))
        if self._is_numeric:
            yield Text(f"  {self._keys()}")
            return
        items = [self._item(key, option) for key, option in self._options.items()]
        details = self._details()
        if any(details) or len(items) <= _LONGEST_SINGLE_COLUMN:
            rows = [Row(item, Text(detail, "dim")) for item, detail in zip(items, details, strict=True)]
            margin = max((row.label.cell_len for row in rows if row.words), default=0)
            yield Rows(rows, margin + 2)
        else:
            yield from _in_columns(items, options.max_width)

    def entry(self, index: int) -> str:
        """An option as it stands in the menu."""
        same = self._decision.options[index].same_as
        key = next(key for key, option in self._options.items() if option.index == same)
        return key if self._is_numeric else f"{key}) {self._options[key].label}"

    def faces(self, option: Option) -> list[Face]:
        """The cards that an option is about."""
        faces = (self.sight.view.box.faces[number] for number in option.faces)
        return [face for face in faces if face.kinds[-1] not in ("Player", "Cell")]

    def _keys(self) -> str:
        numbers = sorted(map(int, self._options))
        is_unbroken = numbers[-1] - numbers[0] == len(numbers) - 1
        if is_unbroken and len(numbers) > 2:
            return f"{numbers[0]} to {numbers[-1]}"
        return either(map(str, numbers))

    def _item(self, key: str, option: Option) -> Text:
        digits = len(str(len(self._options)))
        return Text.assemble((f"  {key:>{digits}}) ", "bold"), option.label, (self._occupants(option), "dim"))

    def _occupants(self, option: Option) -> str:
        """Who stands in the cell that an option is about."""
        view = self.sight.view
        cells = [view.things[id_] for id_ in option.things if view.things[id_].kind == "Cell"]
        if not cells or not cells[-1].zones:
            return ""
        names = [Text(figure.name) for zone in cells[-1].zones for figure in view.zone(cells[-1], zone)]
        return f" ({listed(names)})"

    def _details(self) -> list[str]:
        """What each option's card does, said once. For a card in play, its state comes first."""
        in_play = self._in_play()
        details = []
        explained = set()
        for option in self._options.values():
            faces = self.faces(option)
            if not faces:
                things = (self.sight.view.things[id_] for id_ in option.things)
                details.append("; ".join(claim for thing in things for claim in self.sight.claims(thing)))
                continue
            face = faces[-1]
            things = (self.sight.view.things[id_] for id_ in option.things if id_ in in_play)
            status = next((self.sight.status(thing) for thing in things if thing.face == face), "")
            does = ""
            if face not in explained:
                does = " ".join(lines_of(self.sight, face)) if status else paragraph_of(self.sight, face)
            explained.add(face)
            details.append(". ".join(filter(None, [status, does])))
        return details

    def _in_play(self) -> set[int]:
        view = self.sight.view
        ids = set()
        for thing, place in view.places():
            holder = view.things[place.holder].face
            if holder and holder.slots[place.zone].in_play:
                ids.add(thing.id)
        return ids

    # ------------------------------------------------------------ reading an answer

    def named(self, typed: str) -> Option | None:
        """The option with exactly this key or label."""
        if number := _TYPED_NUMBER.fullmatch(loosely(typed)):
            return self._options.get(str(int(number[1])))
        options = self._options.values()
        exact = [option for option in options if option.label == typed]
        alike = exact or [option for option in options if loosely(option.label) == loosely(typed)]
        return alike[0] if len(alike) == 1 else None

    def meant(self, typed: str) -> Option:
        """Also takes the start of a label, or of words in it, if only one fits. Raises `IllegalAnswer`."""
        if option := self.named(typed):
            return option
        fitting = self._keys_starting(loosely(typed))
        if len(fitting) == 1:
            return self._options[fitting[0]]
        if fitting:
            raise IllegalAnswer(f"That could be {either(fitting)}: type the number.")
        advice = f"Type {self._keys()}, or ? for help."
        near = did_you_mean(typed, (option.label for option in self._options.values()))
        if near and not self._is_numeric:
            advice = near[0].upper() + near[1:]
        raise IllegalAnswer(f"`{typed[:_LONGEST_ECHO]}` is not on offer. {advice}")

    def _keys_starting(self, wanted: str) -> list[str]:
        if not _LETTER.search(wanted):
            return []  # a mistyped key must not pick an option that happens to have that number in its label
        return [key for key, option in self._options.items() if f" {wanted}" in f" {loosely(option.label)}"]


def _in_columns(items: list[Text], width: int) -> Iterator[Text]:
    widest = max(item.cell_len for item in items)
    columns = max(1, width // widest)
    height = max(_SHORTEST_COLUMN, math.ceil(len(items) / columns))
    for start in range(height):
        *others, last = items[start::height]
        yield Text.assemble(*(item + " " * (widest - item.cell_len) for item in others), last)
