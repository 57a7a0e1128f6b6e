"""`rulebender train`: learn a player by self-play."""

import math
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.lab_options import EXIT_AFTER_CTRL_C, EngineName, Seed, Vary, check_writable
from rulebender.workbench.cli.lab_values import parse_ranges
from rulebender.workbench.cli.options import (
    Game,
    Json,
    Set,
    bad_usage,
    blaming,
    load_game,
    note,
    say,
    say_json,
    show_progress,
)

if TYPE_CHECKING:
    from rulebender.interpreter.rules import Rules
    from rulebender.workbench.training.course import Course

_MOST_VARIANTS = 200
_MOST_MINUTES = 10_000
_SECONDS_FOR_TRIALS = 12

_Out = Annotated[
    Path, typer.Option("--out", metavar="FILE.json", help="Where to write the player.", show_default=False)
]
_Minutes = Annotated[float, typer.Option(metavar="N", help="The most processor time to take, over all cores.")]
_Workers = Annotated[int | None, typer.Option(metavar="N", min=1, max=61, help="Cores to use. By default, all.")]
_Engine = Annotated[EngineName, typer.Option("--engine", help="The Python engine is too slow for all but tiny games.")]


def command(
    game: Game,
    out: _Out,
    minutes: _Minutes = 5,
    seed: Seed = 0,
    settings: Set = None,
    vary: Vary = None,
    workers: _Workers = None,
    engine: _Engine = EngineName.AUTO,
    as_json: Json = False,
) -> None:
    """Learn a player by self-play, and say what it prefers.

    Example: rulebender train GAME --out player.json
    """
    from rulebender.workbench.extras import require

    if out.suffix.lower() != ".json":
        raise bad_usage("a player's file must end in .json, which is how --players knows it", "--out")
    if "," in str(out):
        raise bad_usage("its path must have no comma, which --players puts between two players", "--out")
    if not 0 < minutes <= _MOST_MINUTES:
        raise bad_usage(f"it must be above 0, and at most {_MOST_MINUTES:,}", "--minutes")
    rules = load_game(game, settings)
    rules.need_game()
    variants = _variants(rules, vary)
    require("learn", "numpy")
    check_writable(out)

    from rulebender.interpreter.output import write_output
    from rulebender.interpreter.trained.player_files import player_text
    from rulebender.workbench.lab.runs.workers import count_cores
    from rulebender.workbench.training.course import Course
    from rulebender.workbench.training.preferences import preferences_in
    from rulebender.workbench.training.report import Report
    from rulebender.workbench.training.trials import trials

    course = Course(variants, minutes, seed, engine.value, workers or count_cores())
    is_whole = _run(course)
    if not is_whole and out.exists():
        note(f"Interrupted. {out} is left as it was.")
        raise typer.Exit(EXIT_AFTER_CTRL_C)
    player = course.player()
    experience = course.experience
    write_output(out, player_text(player, {"seed": seed, "minutes": minutes, "games": experience.games}))
    if not is_whole:
        note(f"Interrupted. {out} has what was learnt in {experience.games:,} games.")
        raise typer.Exit(EXIT_AFTER_CTRL_C)

    matches = list(trials(variants[0], str(out), experience.decisions / experience.games, engine.value, seed))
    report = Report(str(out), course, preferences_in(player.features, course.choices), matches)
    if as_json:
        say_json(report.facts())
    else:
        say("\n".join(report.lines()))
    if experience.failures:
        raise typer.Exit(1)


def _variants(rules: "Rules", vary: list[str] | None) -> list["Rules"]:
    """Each legal combination of the values of --vary."""
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.workbench.lab.errors import QuestionError
    from rulebender.workbench.lab.param_ranges import combinations, count_combinations, settle_ranges

    try:
        with blaming("--vary"):
            ranges = settle_ranges(rules, parse_ranges(vary, "--vary"))
    except QuestionError as error:
        raise bad_usage(error.message, "--vary") from None
    if count_combinations(ranges) > _MOST_VARIANTS:
        raise bad_usage(f"there can be at most {_MOST_VARIANTS} combinations of values", "--vary")
    variants = []
    for params in combinations(ranges):
        try:
            variants.append(rules.with_params(params))
        except RulesError as error:
            note(f"Left out: {error.diagnostics[0].message}")
    if not variants:
        raise bad_usage("no combination of these values is legal", "--vary")
    return variants


def _run(course: "Course") -> bool:
    """Says whether it came to its end, and not to Ctrl-C."""
    told = 0

    def tell() -> None:
        nonlocal told
        text = f"Training: {math.floor(100 * course.progress)}%, {course.experience.games:,} games"
        tenths = int(10 * course.progress)
        if sys.stderr.isatty():
            show_progress(text)
        elif tenths > told:
            note(text)
        told = tenths

    try:
        course.run(time.process_time() + _SECONDS_FOR_TRIALS, tell)
    except KeyboardInterrupt:
        return False
    finally:
        show_progress("")
    return True
