"""The first text of a new game or variant, and what new_cards.py shares with them.

A variant is worked out from the game that it extends, so that it passes `check` and `test` whatever that game is.
"""

import re
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError, plural
from rulebender.dsl.program import Program, Role, Routine, quoted, tree as t
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Span
from rulebender.workbench.editor.descriptions import signature

_NEXT_DECLARATION = re.compile(r"\n(?=[^\s)\]])")


def import_name(files: Files, path: Path) -> str:
    """How a script at `path` names a game."""
    if files.bundled_name:
        return files.bundled_name
    entry = Path(files.entry)
    folder = path.resolve().parent
    if not entry.is_relative_to(folder):
        raise RulesError(f"a script imports only from its own folder: make it `{entry.with_name(path.name)}`")
    return entry.relative_to(folder).as_posix()


def new_game(title: str) -> str:
    starter = Path(__file__).with_name("starter.rules").read_text(encoding="utf-8")
    return starter.replace('"Starter"', quoted(title))


def new_variant(title: str, program: Program, imported: str) -> str:
    fewest, most = program.seats
    seats = f"{fewest}..{most} players" if fewest < most else plural(most, "player")
    greeting = quoted(f"Playing by the rules of {title}.")
    phases = [routine for routine in program.routines.values() if routine.role is Role.PHASE]
    return script_of(
        f"# A variant of {program.title}. Add to it here, or `replace` any of its named parts.",
        f"import {quoted(imported)}",
        f"# `original` runs what was replaced.\nreplace game {quoted(title)} for {seats}:\n"
        f"    log {greeting}\n    original",
        _sample_param(program),
        _sample_hook(program, phases),
        f"test {quoted(f'{title} announces itself')}:\n    start\n    expect {greeting} is logged",
        listing("The phases:", phases),
    )


def _sample_param(program: Program) -> str:
    for param in program.params.values():
        if param.bounds and param.name != "player_count":
            declaration = declaration_at(param.span).removeprefix("replace ")
            return f"# A param's default can be changed.\nreplace {declaration}"
    return ""


def _sample_hook(program: Program, phases: list[Routine]) -> str:
    if not phases:
        return ""
    # The phase that the game runs last is its turn or round, rather than its setting up.
    called = [node.routine for node in t.walk(program.main) if isinstance(node, t.Call) and node.routine in phases]
    phase = (called or phases)[-1].name
    tally = fresh_name(f"{phase}_tally", {declared.name for _, declared in program.references})
    return (
        "# A hook adds a rule `before`, `instead of` or `after` any phase or effect.\n"
        f"var {tally} = 0\n"
        f"before {phase}: {tally} += 1\n"
        f"metric {tally} = {tally}\n"
        f"style {tally}: shown = false"
    )


def script_of(*paragraphs: str) -> str:
    """Those that are empty are left out."""
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def listing(heading: str, routines: Iterable[Routine]) -> str:
    """As a comment."""
    lines = [f"#     {signature(routine)}" for routine in routines]
    return "\n".join([f"# {heading}", *lines]) if lines else ""


def declaration_at(span: Span) -> str:
    """The text of the top-level declaration that starts on a span's line."""
    text = span.source.text
    line_start = text.rfind("\n", 0, span.start) + 1
    declaration, *_ = _NEXT_DECLARATION.split(text[line_start:], maxsplit=1)
    return declaration.rstrip()


def fresh_name(name: str, taken: Container[str], joint: str = "_") -> str:
    if name not in taken:
        return name
    numbered = (f"{name}{joint}{number}" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in taken)
