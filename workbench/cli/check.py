"""`rulebender check`: the mistakes in a game's scripts."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, blaming, console, note, parse_settings, say, say_json

if TYPE_CHECKING:
    from rulebender.dsl.reading.files import Files
    from rulebender.workbench.editor.reports import Report


def command(
    game: Game,
    settings: Set = None,
    params: Annotated[bool, typer.Option("--params", help="List the params, with the values they can take.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    as_json: Json = False,
) -> None:
    """Find the mistakes in a game's scripts.

    Every error is reported in one run, with warnings of what is unused or can never fire. A file that is part of a
    game is checked with the game that imports it.

    Example: rulebender check my_cards.rules --watch
    """
    given = parse_settings(settings)

    def check_and_report(game: str) -> tuple[Files, Report]:
        files, found = _check(game, given)
        if as_json:
            say_json(found.as_json)
        else:
            _report(found, with_params=params)
        return files, found

    files, found = check_and_report(game)
    if watch:
        deck_lists = [os.path.abspath(value) for value in given.values() if os.path.isfile(value)]
        with suppress(KeyboardInterrupt):
            _watch(files, deck_lists, check_and_report)
    elif found.errors or (strict and found.warnings):
        raise typer.Exit(1)


def _watch(files: Files, others: list[str], check_and_report: Callable[[str], tuple[Files, Report]]) -> None:
    from rulebender.dsl.reading.files import Files
    from rulebender.workbench.editor.watch import wait_for_change

    while True:
        note("Watching for changes. Ctrl-C stops.")
        wait_for_change(files, others)
        console(stderr=True).clear()
        note(time.strftime("Checked at %H:%M:%S."))
        try:
            files, _ = check_and_report(files.entry)
        except typer.BadParameter as error:  # an edit has made a `--set` wrong, and the next may mend it
            note(f"error: {error.message}")
            others += files.contents
            files = Files(files.entry)


def _check(game: str, given: dict[str, str]) -> tuple[Files, Report]:
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.dsl.reading.files import Files
    from rulebender.workbench.editor.import_graph import ImportGraph
    from rulebender.workbench.editor.reports import report_on

    try:
        named = Files.of(game).entry
    except RulesError as error:
        from rulebender.dsl.program import Program
        from rulebender.workbench.editor.review import Review

        files = Files(os.path.abspath(game))
        return files, Review(Program(files), error.diagnostics).report()
    graph = ImportGraph()
    entry = graph.game_of(named)
    if entry != named:
        note(f"{game} is imported by {os.path.basename(entry)}, so that is checked.")
    files = Files(entry)
    with blaming("--set"):
        return files, report_on(files, given, graph)


def _report(found: Report, *, with_params: bool) -> None:
    from rulebender.dsl.diagnostics import RulesError

    if found.diagnostics:
        note(RulesError(found.diagnostics))
    if found.errors:
        note(found.summary)
    else:
        say(found.summary)
    if with_params and found.params is not None:
        say("\n".join(found.params) or "It has no params.")
