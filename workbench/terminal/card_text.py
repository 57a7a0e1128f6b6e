"""What is printed on a card, as a terminal shows it: in a line, in a paragraph or in full."""

import re
from collections.abc import Iterable

from attrs import evolve
from rich.console import Group
from rich.text import Text

from rulebender.dsl.program.icon_marks import IconMarks
from rulebender.interpreter.history.state import Face, Printed, Thing
from rulebender.workbench.terminal.rows import Row, Rows
from rulebender.workbench.terminal.sight import Sight


def summary_of(sight: Sight, face: Face) -> str:
    """A face's kind, enum members and numbers. It is empty if the name says them all, as `7 of Hearts` does."""
    box = sight.view.box
    printed = sight.printed(face)
    name_words = re.findall(r"\w+", face.name.casefold())
    traits = [box.label(face.kinds[0])] if len(face.kinds) > 1 else []
    traits += [box.label(value) for value in printed.values() if isinstance(value, str) and value.isidentifier()]
    numbers = {name: value for name, value in printed.items() if isinstance(value, int)} | sight.numbers(face)
    if not all(str(number).casefold() in name_words for number in numbers.values()):
        return ", ".join([*traits, *sight.facts(numbers)])
    if all(trait.casefold() in (*name_words, "".join(name_words)) for trait in traits):
        return ""
    return ", ".join(traits)


def parts_of(sight: Sight, face: Face) -> list[Face]:
    """The icons or moves printed on it."""
    parts = []
    for value in sight.printed(face).values():
        items = value if isinstance(value, tuple) else (value,)
        parts += [sight.view.box.faces[item.number] for item in items if isinstance(item, Printed)]
    return parts


def lines_of(sight: Sight, face: Face) -> list[str]:
    """What it does: its row of icons, its text, then each part that has figures of its own."""
    icons = []
    moves = []
    for part in parts_of(sight, face):
        figures = summary_of(sight, evolve(part, kinds=()))
        if not figures:
            icons.append(f"[{part.name}]")
            continue
        move = f"{part.name} ({figures})"
        if part.text:
            move += f": {part.text}"
        moves.append(move.replace("\n", " "))
    icon_row = [" ".join(icons)] if icons else []
    return [*icon_row, *face.text.splitlines(), *moves]


def paragraph_of(sight: Sight, face: Face) -> str:
    """What a card is and does; nothing if its name says it all."""
    lines = list(filter(None, [summary_of(sight, face), *lines_of(sight, face)]))
    return " ".join([*map(_as_sentence, lines[:-1]), *lines[-1:]])


def _as_sentence(line: str) -> str:
    return line if line.endswith((".", "]", '"')) else f"{line}."


def card_in_full(sight: Sight, face: Face, things: Iterable[Thing]) -> Group:
    """A face, and the state of the things that have it."""
    name = sight.name(face)
    name.stylize("bold")
    lines = [Text(line) for line in lines_of(sight, face)]
    for value in sight.printed(face).values():
        if isinstance(value, str) and not value.isidentifier():  # prose, such as a flavour text
            lines.append(Text(f'"{IconMarks(sight.view.box.styles).in_words(value)}"', "dim italic"))
    states = dict.fromkeys(map(sight.changes, things))
    lines += [Text(f"Now: {state}") for state in states if state]
    heading = Text.assemble(name, f"  {summary_of(sight, face)}".rstrip())
    return Group(heading, Rows([Row(Text(), line) for line in lines], 2))
