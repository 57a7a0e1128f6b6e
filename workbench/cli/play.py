from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import GAME_HELP, Seed, Set, bad_usage, blaming, load_game, note, parse_settings

if TYPE_CHECKING:
    from rulebender.interpreter.rules import Rules
    from rulebender.interpreter.saves import SavedGame
    from rulebender.workbench.terminal.sitting import Sitting

_PLAYERS = "For each seat: human, bot, random, greedy, mcts:2000 or file.py:Class.  [default: human, then bots]"
_ANSWERS = "Options to take first, counted from 0, as an error's report gives them."


def command(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help=GAME_HELP, show_default=False)] = None,
    players: Annotated[str | None, typer.Option("--players", metavar="A,B", help=_PLAYERS)] = None,
    seed: Seed = None,
    settings: Set = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the game saved in this file.")] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    answers: Annotated[str, typer.Option(metavar="N,N", help=_ANSWERS, show_default=False)] = "",
    check: Annotated[bool, typer.Option("--check", help="Stop if an invariant is broken.")] = False,
) -> None:
    """Play a game in the terminal.

    You see only what your seat may know. At any question, type ? for help.

    Example: rulebender play my_game.rules --players human,bot --save game.jsonl
    """
    from rulebender.dsl.diagnostics import either
    from rulebender.dsl.reading.bundled import bundled_games
    from rulebender.interpreter.saves import read_save, reopen
    from rulebender.workbench.terminal.sitting import Sitting

    if resume and (settings or seed is not None):
        raise bad_usage("a saved game has its own seed and settings", "--resume")
    saved = read_save(resume) if resume else None
    if not game and not (saved and saved.own_scripts()):
        known = f"it was saved from {saved.game}" if saved else f"try {either(bundled_games())}"
        raise bad_usage(f"say which game to play: {known}", "GAME")
    names = [name.strip() for name in players.split(",")] if players is not None else _saved_players(saved)
    if saved:
        reopened = reopen(saved, load_game(game) if game else None)
        if reopened.notice:
            note(reopened.notice)
        resumed = saved.replay(reopened.rules, check=check)
        rules, seed = resumed.rules, resumed.seed
    else:
        rules = load_game(str(game), settings)
    if not saved and len(names) > 1 and "player_count" in rules.program.params.keys() - parse_settings(settings).keys():
        with blaming("--players"):
            rules = rules.with_params({"player_count": len(names)})
    for reason in rules.unsound:
        note(f"warning: these settings are known to break the game: {reason}")
    start = rules.start(seed, manual_chance=bool(saved and saved.manual_chance), check=check)
    sitting = Sitting(start, _seated(names, rules), save)
    sitting.resumed_from = resume
    for index in resumed.answers if saved else ():
        sitting.choose(index)
    _answer(sitting, answers)
    sitting.save()
    _play(sitting)


def _saved_players(saved: SavedGame | None) -> list[str]:
    """A save may come from anyone, so it cannot seat a Python file."""
    names = saved.notes.get("players") if saved else None
    built_in = re.compile(r"human|bot|random|greedy|mcts(:[0-9]{1,5})?")
    return [name if built_in.fullmatch(name) else "bot" for name in map(str, names)] if isinstance(names, list) else []


def _seated(names: list[str], rules: Rules) -> list[str]:
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.workbench.bots import player_named
    from rulebender.workbench.terminal.sitting import HUMAN

    names = [HUMAN if name.lower() == HUMAN else name for name in names] or [HUMAN, *["bot"] * (rules.seats - 1)]
    if len(names) not in (1, rules.seats):
        raise bad_usage(f"{rules.title} has {rules.seats} seats, and this names {len(names)} players", "--players")
    for name in set(names) - {HUMAN}:
        try:
            player_named(name, 0)
        except RulesError as error:
            if ".py" in name:
                raise
            raise bad_usage(f"{error.diagnostics[0].message} (a person is `{HUMAN}`)", "--players") from None
    return names * (rules.seats // len(names))


def _answer(sitting: Sitting, answers: str) -> None:
    from rulebender.interpreter.errors import IllegalAnswer

    for number, answer in enumerate(answers.replace(",", " ").split(), 1):
        try:
            if not re.fullmatch("[0-9]{1,9}", answer):
                raise IllegalAnswer(f"`{answer}` is not a number")
            sitting.choose(int(answer))
        except IllegalAnswer as error:
            raise bad_usage(f"at answer {number}, {error}", "--answers") from None


def _play(sitting: Sitting) -> None:
    from rulebender.workbench.terminal.console import SafeConsole
    from rulebender.workbench.terminal.dialogue import Dialogue, Left

    console = SafeConsole()
    console.width = min(console.width, 100)
    try:
        Dialogue(sitting, console).run()
    except (Left, KeyboardInterrupt) as stop:
        interrupted = isinstance(stop, KeyboardInterrupt)
        again = sitting.command()
        note("\n" * interrupted + "The game is not over." + f" To go on: {again}" * bool(again))
        raise typer.Exit(130 if interrupted else 0) from None
    finally:
        sitting.save()
