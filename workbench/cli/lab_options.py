"""What the lab's commands share: their options, running an experiment, and printing what it found.

Each option is declared once, here, and the defaults are those of the Python functions (lab/defaults.py). The options
that say where games are played and where the result goes are the same in every command. They are the fields of `Run`,
and `@lab_command` adds them to a command:

    @lab_command
    def command(run: Run, game: Game, games: Games = defaults.GAMES) -> None:
        rules = load_game(game)
        run.check_ready("scipy")
        with run.runner() as runner:
            findings = experiment(rules, games=games, runner=runner)
        run.deliver(findings)
"""

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulebender.workbench.cli.options import SEED_OPTION, Json, bad_usage, blaming, say_json

if TYPE_CHECKING:
    from rulebender.workbench.lab.results.findings import Findings
    from rulebender.workbench.lab.runs.runner import Runner

EXIT_AFTER_CTRL_C = 130


class EngineName(StrEnum):
    AUTO = "auto"
    PYTHON = "python"
    NATIVE = "native"


Games = Annotated[int, typer.Option("--games", metavar="N", min=1, max=10**9, help="Games to play under each setting.")]
Players = Annotated[
    str,
    typer.Option(
        "--players", metavar="BOT,BOT", help="A bot or a strategy for each seat, or one for all: see docs/bots.md."
    ),
]
Seed = Annotated[int, SEED_OPTION]
Seat = Annotated[int, typer.Option("--seat", metavar="N", min=0, help="Whose win rate to measure, from 0.")]
Measure = Annotated[
    str | None,
    typer.Option("--measure", metavar="NAME", help="A metric, an ending, `decisions` or `draws`, in place of wins."),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary", metavar="NAME=1..5", help="Values to try: 1..5, 0..20:5, a,b or, with no `=`, all. Repeatable."
    ),
]
CheckPlayers = Annotated[
    bool, typer.Option(help="Play some more games, to see whether the bots are good enough for the answer.")
]

_Report = Annotated[Path | None, typer.Option("--report", metavar="FILE.html", help="Also write a page with charts.")]
_Check = Annotated[bool, typer.Option("--check", help="Check the invariants in every game.")]
_Engine = Annotated[EngineName, typer.Option("--engine", help="Both engines play the same games.")]
_Workers = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, max=61, help="Processes to use. A long run takes every core."),
]
_Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")]
_Fresh = Annotated[bool, typer.Option("--fresh", help="Neither go on from an interrupted run nor keep this one.")]


@dataclass(frozen=True, kw_only=True)  # not attrs, which `--help` would have to import
class Run:
    """Where an experiment's games are played, and where its result goes."""

    report: _Report = None
    as_json: Json = False
    check: _Check = False
    engine: _Engine = EngineName.AUTO
    workers: _Workers = None
    scheduler: _Scheduler = None
    fresh: _Fresh = False

    def check_ready(self, *libraries: str, records: Path | None = None) -> None:
        """Refuses a missing library, or a file that cannot be written, before the games are played and not after.

        Call it once the game is loaded, as only then is it known which files are the game's own.
        """
        from rulebender.workbench.extras import require
        from rulebender.workbench.lab.results.findings import CHART_LIBRARIES

        if self.report:
            libraries += CHART_LIBRARIES
        require("lab", *libraries)
        for path in (self.report, records):
            if path:
                check_writable(path)
        if self.report and records and _is_same_file(self.report, records):
            raise bad_usage(f"`{records}` is also the file of --report; write them to different files", "--records")

    @contextmanager
    def runner(self, settings_option: str = "--set") -> Iterator["Runner"]:
        """Within this, a senseless question is a fault of the command line, and a bad setting is one of that option."""
        from rulebender.workbench.lab.errors import QuestionError
        from rulebender.workbench.lab.results.terminal import progress_bar
        from rulebender.workbench.lab.runs.runner import Runner

        with progress_bar() as progress, blaming(settings_option):
            try:
                yield Runner(
                    engine=self.engine.value,
                    workers=self.workers,
                    scheduler=self.scheduler,
                    check=self.check,
                    resume=not self.fresh,
                    progress=progress,
                )
            except QuestionError as error:
                option = f"--{error.option}" if error.option else None
                raise bad_usage(error.message, option) from None

    def deliver(self, findings: "Findings") -> None:
        """Prints the findings and writes any report. It then exits with 130 after Ctrl-C, or 1 if any game failed."""
        from rulebender.workbench.lab.results.terminal import print_findings

        if self.as_json:
            say_json(findings.to_json())
        else:
            print_findings(findings)
        if self.report:
            findings.report(self.report)
        if findings.provenance.interrupted:
            raise typer.Exit(EXIT_AFTER_CTRL_C)
        if findings.facts.get("errors"):
            raise typer.Exit(1)


def lab_command(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's first parameter, a `Run`, by an option for each of its fields, after the command's own."""
    _run, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(Run).parameters

    @functools.wraps(command)
    def with_shared_options(**arguments: Any) -> None:
        run = Run(**{name: arguments.pop(name) for name in shared})
        command(run, **arguments)

    # Typer finds a command's options in its signature and its annotations.
    parameters = [*own, *shared.values()]
    with_shared_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_shared_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_shared_options


def check_writable(path: Path) -> None:
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.interpreter.output import check_output

    check_output(path)
    if path.suffix.lower() == ".rules":
        raise RulesError(f"`{path}` would be a script: give the results another name")
    if os.path.isdir(path):
        raise RulesError(f"`{path}` cannot be written: it is a folder")
    if not os.path.isdir(path.parent):
        raise RulesError(f"`{path}` cannot be written: there is no folder `{path.parent}`")


def _is_same_file(one: Path, other: Path) -> bool:
    """Neither need exist yet. Case is ignored, as it is by the usual disks of Windows and macOS."""
    return os.path.realpath(one).casefold() == os.path.realpath(other).casefold()
