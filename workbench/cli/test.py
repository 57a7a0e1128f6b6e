"""`rulebender test`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import (
    KEPT_FOLDER,
    Game,
    Json,
    Seed,
    Set,
    bad_usage,
    blaming,
    note,
    parse_settings,
    say,
    say_json,
    show_progress,
)

if TYPE_CHECKING:
    from rulebender.workbench.testing.laws import Law
    from rulebender.workbench.testing.tester import Tester

_DEFAULT_EXAMPLES = 100


def command(
    game: Game,
    settings: Set = None,
    examples: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="How many games to play with every check on: 100, or fewer if long."),
    ] = None,
    effort: Annotated[
        int | None,
        typer.Option(metavar="SECONDS", min=0, max=86_400, help="About how long the guided hunt takes: 10."),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not go on from what earlier guided hunts kept.")] = False,
    native: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="How many more games to play at random, in machine code.")
    ] = None,
    seed: Seed = 0,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="WHAT", help="Also draw `params`, `decks`, `all` or one param by name. Repeatable."),
    ] = None,
    scenarios: Annotated[bool, typer.Option("--scenarios", help="Run only the scenarios.")] = False,
    properties: Annotated[bool, typer.Option("--properties", help="Run only the properties.")] = False,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", "-k", metavar="TEXT", help="Run only the scenarios with this in their name or file's."),
    ] = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="LAW", help="Leave out a free law: secrets, ending, options, conservation or events."),
    ] = None,
    keep_going: Annotated[bool, typer.Option("--keep-going", help="Hunt on after the first failure.")] = False,
    shrink: Annotated[int, typer.Option(metavar="SECONDS", min=0, max=86_400, help="About how long to shrink.")] = 10,
    failures: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where failing games, and what the hunt reached, are kept.")
    ] = KEPT_FOLDER,
    coverage: Annotated[bool, typer.Option("--coverage", help="List what never ran.")] = False,
    mutate: Annotated[bool, typer.Option("--mutate", help="List small changes that no test notices.")] = False,
    sample: Annotated[int | None, typer.Option(metavar="N", min=1, help="Try only so many mutants.")] = None,
    within: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="FILE", help="Cover or mutate only the files with this in their name."),
    ] = None,
    rule_numbers: Annotated[
        bool, typer.Option("--rule-numbers", help="Only list the rule numbers, such as AB-12, that no test names.")
    ] = False,
    rulebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The same, for the numbers in this text file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run a game's scenarios, then hunt for a game that breaks an invariant, and tell it as a short story.

    Example: rulebender test my_game --vary params --coverage
    """
    if rule_numbers or rulebook:
        _list_rule_numbers(game, rulebook, as_json)
        return
    if properties and (scenarios or only):
        raise bad_usage("this leaves out the scenarios, so it cannot go with --scenarios or --only", "--properties")
    if sample and not mutate:
        raise bad_usage("this goes with --mutate", "--sample")
    if within and not (mutate or coverage):
        raise bad_usage("this goes with --coverage or --mutate; --only picks scenarios", "--in")

    _keep_hypothesis_out_of_the_working_folder()

    from rulebender.dsl.reading.files import Files
    from rulebender.workbench.testing import text_report
    from rulebender.workbench.testing.json_report import json_report
    from rulebender.workbench.testing.plan import DEFAULT_DECISIONS, Plan
    from rulebender.workbench.testing.tester import Tester

    games = _DEFAULT_EXAMPLES if examples is None else examples
    plan = Plan(
        laws=_laws_without(skip or ()),
        params=parse_settings(settings),
        scenarios=not properties,
        only=only or (),
        examples=0 if scenarios or only else games,
        most_decisions=DEFAULT_DECISIONS if examples is None else None,
        effort=_usual_effort(examples, native) if effort is None else effort,
        any_examples=examples or 0,
        fresh=fresh,
        native=native or 0,
        seed=seed or 0,
        vary=_split_at_commas(vary or ()),
        keep_going=keep_going,
        shrink_seconds=shrink,
        failures=failures,
        within=within or (),
    )
    with blaming("--set"):
        tester = Tester(Files.of(game), plan, show_progress, note)
    _check_plan(tester)
    if settings and not plan.examples:
        note("Scenarios run under their own settings: --set is for the properties.")

    def tell(lines: Iterable[str]) -> None:
        show_progress("")
        if not as_json:
            for line in lines:
                say(line)

    results = tester.results
    if plan.scenarios:
        tester.run_scenarios()
        tell(text_report.scenario_lines(results))
    tester.hunt()
    if results.hunt:
        tell(text_report.hunt_lines(results.hunt, plan, results))
    if coverage:
        tally = tester.measure_coverage()
        tell(text_report.coverage_lines(tally))
    if mutate:
        if not results.passed:
            note("The tests and games that fail already are not used on the mutants.")
        verdicts = tester.mutate(sample)
        tell(text_report.mutant_lines(verdicts, results.mutants))
    if as_json:
        say_json(json_report(results, plan))
    raise typer.Exit(0 if results.passed else 1)


def _keep_hypothesis_out_of_the_working_folder() -> None:
    from hypothesis.configuration import set_hypothesis_home_dir

    from rulebender.dsl.cache.store import cache_folder

    set_hypothesis_home_dir(cache_folder() / "hypothesis")


# ---------------------------------------------------------------- from the options to a plan


def _laws_without(skipped: Sequence[str]) -> list["Law"]:
    from rulebender.dsl.diagnostics import did_you_mean, either
    from rulebender.workbench.testing.laws import FREE_LAWS, free_laws_except

    for name in skipped:
        if name not in FREE_LAWS:
            hint = did_you_mean(name, FREE_LAWS) or f"try {either(FREE_LAWS)}"
            raise bad_usage(f"there is no law `{name}`; {hint}", "--skip")
    return free_laws_except(skipped)


def _usual_effort(examples: int | None, native: int | None) -> int:
    """A run that is asked to be short, or to play nothing in machine code, does not wait for that to be built."""
    from rulebender.workbench.testing.plan import DEFAULT_EFFORT

    is_short = examples is not None and examples < _DEFAULT_EXAMPLES
    return 0 if is_short or native == 0 else DEFAULT_EFFORT


def _split_at_commas(values: Iterable[str]) -> list[str]:
    names = []
    for value in values:
        names += [name.strip() for name in value.split(",")]
    return names


def _check_plan(tester: "Tester") -> None:
    """Refuses options that name nothing in this game, before any time is spent."""
    from rulebender.dsl.diagnostics import either

    plan = tester.plan
    try:
        if plan.vary and not tester.varied:
            raise ValueError(f"`--vary {either(plan.vary)}` leaves nothing to draw: this game has none, or it is set")
        _ = tester.paths
    except ValueError as error:
        raise bad_usage(str(error)) from None
    if plan.only and not tester.scenarios.tests:
        parts = either(f"`{part}`" for part in plan.only)
        raise bad_usage(f"no scenario has {parts} in its name or its file's", "--only")


# ---------------------------------------------------------------- output


def _list_rule_numbers(game: str, rulebook: Path | None, as_json: bool) -> None:
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.diagnostics import RulesError, place
    from rulebender.dsl.reading.disk import read_file
    from rulebender.dsl.source import Source, decode
    from rulebender.workbench.testing.rule_numbers import numbers_cited, untested

    program = check(game)
    sources = program.sources
    if rulebook:
        sources = [Source(rulebook.absolute().as_posix(), rulebook.name, decode(read_file(rulebook)))]
    cited = numbers_cited(sources)
    if not cited:
        where = f"`{rulebook}`, which must be plain text" if rulebook else "the scripts"
        raise RulesError(f"there are no rule numbers, such as AB-12, in {where}")
    missing = untested(program, cited)
    if as_json:
        say_json({"rule_numbers": len(cited), "untested": list(missing)})
        return
    for number, span in missing.items():
        say(f"{place(span)}: no test names {number}")
    say(f"Rule numbers: {len(cited) - len(missing)} of {len(cited)} are named by a test or an invariant")
