"""`rulebender play`: a game in the terminal."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from rulebender.workbench.cli.options import GAME_HELP, Seed, Set, bad_usage, load_game, note
from rulebender.workbench.cli.seats import rules_for_players, seating_of, warn_if_unsound

if TYPE_CHECKING:
    from rulebender.interpreter.game import Game
    from rulebender.interpreter.rules import Rules
    from rulebender.interpreter.saves import SavedGame
    from rulebender.interpreter.timeline import Timeline
    from rulebender.workbench.session.session import Session

_PLAYERS = "For each seat: human, bot, random, greedy, mcts:2000 or file.py:Class.  [default: human, then bots]"
_ANSWERS = "Options to take first, counted from 0, as an error's report gives them."
_INTERRUPTED = 130


class _Origin(NamedTuple):
    """The save that a game was resumed from."""

    path: Path
    game: Game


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
    from rulebender.interpreter.saves import read_save
    from rulebender.interpreter.timeline import Timeline
    from rulebender.workbench.session.seating import names_in, saved_names
    from rulebender.workbench.session.session import Session

    origin = None
    names = [] if players is None else names_in(players)
    if resume:
        if settings or seed is not None:
            raise bad_usage("a saved game has its own seed and settings", "--resume")
        saved = read_save(resume)
        timeline = _resumed(saved, game, check)
        names = names or saved_names(saved, timeline.game.rules)
        warn_if_unsound(timeline.game.rules)
        origin = _Origin(resume, timeline.game)
    elif game:
        rules = rules_for_players(load_game(game, settings), settings, len(names) if len(names) > 1 else None)
        warn_if_unsound(rules)
        timeline = Timeline((rules.start(seed, check=check),))
    else:
        raise bad_usage(f"say which game to play: try {either(bundled_games())}", "GAME")
    session = Session(timeline, seating_of(_for_every_seat(names, timeline.game.rules), timeline.game.rules))
    _answer(session, answers)
    if save:
        session.save_as(save)
    _play(session, origin)


def _resumed(saved: SavedGame, game: str | None, check: bool) -> Timeline:
    from rulebender.interpreter.saves import reopen

    if not game and not saved.own_scripts():
        raise bad_usage(f"say which game to play: it was saved from {saved.game}", "GAME")
    reopened = reopen(saved, load_game(game) if game else None)
    if reopened.notice:
        note(reopened.notice)
    return saved.replay(reopened.rules, check=check)


def _for_every_seat(names: list[str], rules: Rules) -> list[str]:
    from rulebender.workbench.session.seating import BOT, HUMAN

    if not names:
        return [HUMAN] + [BOT] * (rules.seats - 1)
    if len(names) == 1:
        return names * rules.seats
    if len(names) != rules.seats:
        raise bad_usage(f"{rules.title} has {rules.seats} seats, and this names {len(names)} players", "--players")
    return names


def _answer(session: Session, answers: str) -> None:
    from rulebender.interpreter.errors import IllegalAnswer

    for number, answer in enumerate(answers.replace(",", " ").split(), 1):
        try:
            if not re.fullmatch("[0-9]{1,9}", answer):
                raise IllegalAnswer(f"`{answer}` is not a number")
            session.choose(int(answer))
        except IllegalAnswer as error:
            raise bad_usage(f"at answer {number}, {error}", "--answers") from None


def _play(session: Session, origin: _Origin | None) -> None:
    from rulebender.workbench.terminal.console import game_console
    from rulebender.workbench.terminal.dialogue import Dialogue
    from rulebender.workbench.terminal.keyboard import Left

    try:
        Dialogue(session, game_console(), origin.path if origin else None).run()
    except Left:
        note(_not_over(session, origin))
    except KeyboardInterrupt:
        note(f"\n{_not_over(session, origin)}")
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        session.save()


def _not_over(session: Session, origin: _Origin | None) -> str:
    from rulebender.interpreter.commands import shell_line

    game = session.game
    players = ["--players", ",".join(session.seating.names)]
    named = [] if game.rules.program.files.carried else [game.rules.name]
    resume = ["rulebender", "play", *named, "--resume"]
    if session.save_path:
        again = shell_line([*resume, str(session.save_path), "--save", str(session.save_path)])
    elif from_the_start := game.command():
        again = f"{from_the_start} {shell_line(players)}"
    elif origin and game.answers[: len(origin.game.answers)] == origin.game.answers:
        since = game.answers[len(origin.game.answers) :]
        answers = ["--answers", ",".join(map(str, since))] if since else []
        again = shell_line([*resume, str(origin.path), *answers, *players])
    else:  # an undo has gone back beyond the save, whose scripts are in no other file
        return "The game is not over, and this position is not saved."
    return f"The game is not over. To go on: {again}"
