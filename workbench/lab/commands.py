"""What the lab's commands share. Like them, it imports nothing heavy until it runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import bad_usage, blaming, parse_settings, say_json

if TYPE_CHECKING:
    from rulebender.workbench.lab.findings import Findings
    from rulebender.workbench.lab.runner import Runner

_MOST_VALUES = 10_000


class EngineName(StrEnum):
    auto = "auto"
    python = "python"
    native = "native"


Games = Annotated[int, typer.Option("--games", metavar="N", min=1, max=10**9, help="Games to play under each setting.")]
Players = Annotated[
    str, typer.Option("--players", metavar="BOT,BOT", help="Who plays each seat, or one bot for all: see docs/bots.md.")
]
Seed = Annotated[
    int, typer.Option("--seed", metavar="N", min=0, max=2**63 - 1, help="The same seed gives the same result.")
]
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
Engine = Annotated[EngineName, typer.Option("--engine", help="Both engines play the same games.")]
Workers = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, max=61, help="Processes to use. A long run takes every core."),
]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")]
Check = Annotated[bool, typer.Option("--check", help="Check the invariants in every game.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Neither go on from an interrupted run nor keep this one.")]
Report = Annotated[Path | None, typer.Option("--report", metavar="FILE.html", help="Also write a page with charts.")]


@contextmanager
def running(
    engine: EngineName, workers: int | None, scheduler: str | None, check: bool, fresh: bool, varied: str = "--set"
) -> Iterator[Runner]:
    """Within this, a senseless question is a fault of the command line, and a bad setting one of `varied`."""
    from rulebender.workbench.lab.arms import QuestionError
    from rulebender.workbench.lab.display import progress_bar
    from rulebender.workbench.lab.runner import Runner

    with progress_bar() as progress, blaming(varied):
        try:
            yield Runner(engine.value, workers, scheduler, check, not fresh, progress)
        except QuestionError as error:
            raise bad_usage(error.message, f"--{error.option}" if error.option else None) from None


def prepare(report: Path | None, *modules: str, records: Path | None = None) -> None:
    """A missing library, or a file that cannot be written, is refused before the games are played and not after."""
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.interpreter.output import check_output
    from rulebender.workbench.extras import require

    require("lab", *modules, *(("altair", "vl_convert") if report else ()))
    for path in filter(None, (report, records)):
        check_output(path)
        if path.suffix.lower() == ".rules":
            raise RulesError(f"`{path}` would be a script: give the results another name")
        if path.is_dir() or not path.parent.is_dir():
            problem = "it is a folder" if path.is_dir() else f"there is no folder `{path.parent}`"
            raise RulesError(f"`{path}` cannot be written: {problem}")


def deliver(findings: Findings, as_json: bool, report: Path | None) -> None:
    """Exits with 130 after Ctrl-C, and with 1 if any game failed."""
    from rulebender.workbench.lab.display import show

    if as_json:
        say_json(findings.to_json())
    else:
        show(findings)
    if report:
        findings.report(report)
    if findings.provenance.interrupted or findings.facts.get("errors"):
        raise typer.Exit(130 if findings.provenance.interrupted else 1)


def parse_ranges(texts: Sequence[str] | None, option: str) -> dict[str, list[object]]:
    """`a=1..5`, `a=0..20:5` and `a=x,y` as lists of values. A bare name has none, and stands for all that it allows."""
    ranges: dict[str, list[object]] = {}
    for text in texts or ():
        name, listed = next(iter(parse_settings([text], option).items())) if "=" in text else (text.strip(), None)
        if name in ranges:
            raise bad_usage(f"`{name}` is given twice", option)
        ranges[name] = [] if listed is None else [value for part in listed.split(",") for value in _part(part, option)]
    return ranges


def _part(text: str, option: str) -> Sequence[object]:
    if not (match := re.fullmatch(r"\s*(-?\d{1,10})\s*\.\.\s*(-?\d{1,10})\s*(?::\s*(\d{1,10})\s*)?", text)):
        return [text.strip()]
    values = range(int(match[1]), int(match[2]) + 1, int(match[3] or 1)) if int(match[3] or 1) else range(0)
    if not 0 < len(values) <= _MOST_VALUES:
        raise bad_usage(f"`{text}` must run upwards, through at most {_MOST_VALUES:,} values", option)
    return values


def parse_number(text: str, option: str, *, rate: bool) -> float:
    """A rate is `40%` or `0.4`, and from 1 up can only be a percentage."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        raise bad_usage(f"`{text}` is not a number, such as 40% or 0.4", option) from None
    return number / 100 if "%" in text or (rate and number >= 1) else number
