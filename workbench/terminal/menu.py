"""A decision as a person is asked it, and what a typed answer means."""

import re
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.source import loosely
from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.errors import IllegalAnswer
from rulebender.interpreter.history.state import Face
from rulebender.workbench.terminal.faces import Sight, seat_colour
from rulebender.workbench.terminal.rows import Rows

_SHORT_LIST = 5


class Menu:
    """Options that are themselves numbers keep those numbers, so that typing 3 never bids 2."""

    def __init__(self, decision: Decision, sight: Sight) -> None:
        self.decision, self.sight, options = decision, sight, decision.distinct
        self.numeric = all(re.fullmatch(r"-?[0-9]+", option.label) for option in options)
        self.options = {option.label if self.numeric else str(n): option for n, option in enumerate(options, 1)}

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        seat = self.decision.player or 0
        yield Text.assemble((f"Player {seat + 1}: ", f"bold {seat_colour(seat)}"), (self.decision.prompt, "bold"))
        if self.numeric:
            yield Text(f"  {self.numbers()}")
            return
        digits, details = len(str(len(self.options))), self._details()
        items = [
            Text.assemble((f"  {key:>{digits}}) ", "bold"), option.label, (self._occupants(option), "dim"))
            for key, option in self.options.items()
        ]
        widest = max(item.cell_len for item in items)
        if any(details) or len(items) <= _SHORT_LIST:
            margin = max((item.cell_len for item, detail in zip(items, details, strict=True) if detail), default=0)
            yield Rows([(item, Text(detail, "dim")) for item, detail in zip(items, details, strict=True)], margin + 2)
            return
        height = max(3, -(-len(items) // max(1, options.max_width // widest)))
        for row in (items[start::height] for start in range(height)):
            yield Text.assemble(*(item + " " * (widest - item.cell_len) for item in row[:-1]), row[-1])

    def _occupants(self, option: Option) -> str:
        """Who stands in the cell that an option is about."""
        view = self.sight.view
        cells = [cell for id_ in option.things if (cell := view.things[id_]).kind == "Cell"][-1:]
        figures = [figure for cell in cells for zone in cell.zones for figure in view.zone(cell, zone)]
        return f" ({self.sight.listed(figures, brief=True)})" * bool(figures)

    def numbers(self) -> str:
        numbers = sorted(map(int, self.options))
        unbroken = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
        return f"{numbers[0]} to {numbers[-1]}" if unbroken else either(map(str, numbers))

    def faces(self, option: Option) -> list[Face]:
        faces = (self.sight.view.box.faces[number] for number in option.faces)
        return [face for face in faces if face.kinds[-1] not in ("Player", "Cell")]

    def _details(self) -> list[str]:
        """What each option's card does, said once; for one in play, after its state."""
        view, details, said = self.sight.view, [], set()
        in_play = {
            thing.id
            for thing, place in view.places()
            if (holder := view.things[place.holder].face) and holder.slots[place.zone].in_play
        }
        for option in self.options.values():
            detail = ""
            for face in self.faces(option)[-1:]:
                things = (view.things[id_] for id_ in option.things if id_ in in_play)
                status = next((self.sight.status(thing) for thing in things if thing.face == face), "")
                does = " ".join(self.sight.lines(face)) if status else self.sight.gist(face)
                detail = ". ".join(filter(None, [status, does * (face not in said)]))
                said.add(face)
            details.append(detail)
        return details

    def named(self, typed: str) -> Option | None:
        """The option with exactly this number or label."""
        if number := re.fullmatch(r"\+?(-?[0-9]{1,12})[.)]?", loosely(typed)):
            return self.options.get(str(int(number[1])))
        options = self.options.values()
        exact = [option for option in options if option.label == typed]
        alike = exact or [option for option in options if loosely(option.label) == loosely(typed)]
        return alike[0] if len(alike) == 1 else None

    def meant(self, typed: str) -> Option:
        """Also takes the start of a label, or of words in it, if only one fits. Raises `IllegalAnswer`."""
        if option := self.named(typed):
            return option
        labels, wanted = {key: loosely(option.label) for key, option in self.options.items()}, loosely(typed)
        fitting = [
            key for key, label in labels.items() if f" {wanted}" in f" {label}" and re.search(r"[^\W\d]", wanted)
        ]
        if len(fitting) == 1:
            return self.options[fitting[0]]
        if fitting:
            raise IllegalAnswer(f"That could be {either(fitting)}: type the number.")
        near = did_you_mean(typed, (option.label for option in self.options.values()))
        advice = (
            f"{near[0].upper()}{near[1:]}" if near and not self.numeric else f"Type {self.numbers()}, or ? for help."
        )
        raise IllegalAnswer(f"`{typed[:60]}` is not on offer. {advice}")

    def show(self, index: int) -> str:
        """An option as it stands in the menu."""
        same = self.decision.options[index].same_as
        key, option = next(pair for pair in self.options.items() if pair[1].index == same)
        return key if self.numeric else f"{key}) {option.label}"
