"""A session's results, for people and as JSON."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rulebender.dsl.diagnostics import either, place
from rulebender.dsl.program import show
from rulebender.dsl.source import Span
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.blocks import block_for
from rulebender.workbench.testing.coverage import Gap, Tally
from rulebender.workbench.testing.faults import ENDLESS, Fault
from rulebender.workbench.testing.hunting import Find, Hunt
from rulebender.workbench.testing.laws import LAWS
from rulebender.workbench.testing.mutation import Verdict
from rulebender.workbench.testing.scenarios import Outcome
from rulebender.workbench.testing.session import Plan, Results
from rulebender.workbench.testing.story import story

_MOST_FRAMES = 3


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _some(params: Sequence[str]) -> str:
    return either(params, "and") if len(params) <= 3 else _count(len(params), "param")


def _share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{part:,} of {whole:,}" + (f" ({part * 1000 // whole / 10:g}%)" if whole else "")


def _settings(rules: Rules) -> str:
    pairs = (
        f"{name}={'(a drawn deck)' if isinstance(value, tuple) else show(value)}"
        for name, value in rules.changed.items()
    )
    return ", ".join(pairs) or "default settings"


def _block(fault: Fault) -> str:
    error = "Nothing loops for ever" if fault.name == ENDLESS else f"No error at {fault.span}"
    name = {"invariant": fault.name, "error": error}.get(fault.law) or LAWS[fault.law].capitalize()
    block = block_for(fault.game, name)
    # How a broken game ended is nothing to expect of the mended one.
    return block.rpartition("\n")[0] if fault.game.result else block


def scenario_lines(outcomes: list[Outcome]) -> Iterator[str]:
    failed = [outcome for outcome in outcomes if outcome.failure]
    for outcome in failed:
        yield f'FAILED test "{outcome.test.name}"\n{outcome.failure}\n'
    yield f"Scenarios: {len(outcomes) - len(failed)} passed, {len(failed)} failed" if outcomes else "Scenarios: none"


def find_lines(find: Find, saved: Path | None) -> Iterator[str]:
    fault, game = find.fault, find.fault.game
    yield f"FAILED {fault}"
    frames = dict.fromkeys(
        f"{site.routine.card or site.routine.name} ({site.span})"
        for site in fault.stack
        if site.routine.role != "check"
    )
    if frames:
        yield f"  in {', from '.join(list(frames)[:_MOST_FRAMES])}"
    origin = "which failed last time too" if find.remembered else f"found in game {find.games + 1:,}"
    origin += f" and shrunk from {find.length}" * (find.length > game.decisions)
    yield f"\nA game of {_count(game.decisions, 'decision')}, {origin} ({_settings(game.rules)}):"
    yield from (f"  {line}" for line in story(fault))
    yield "\nTo keep it, paste this into the scripts:"
    yield _block(fault)
    yield f"\nTo see all of it: rulebender replay {shlex.quote(saved.as_posix())}" if saved else ""


def hunt_lines(hunt: Hunt, plan: Plan, results: Results) -> Iterator[str]:
    for key, find in hunt.finds.items():
        yield from find_lines(find, results.saved.get(key))
    varying = f", varying {_some(results.varied)}" if results.varied else ""
    played = f"{_count(hunt.games, 'game')} of {_count(hunt.decisions, 'decision')} in all"
    verdict = f"{len(hunt.finds)} failed" if hunt.finds else "passed"
    yield f"Properties: {verdict} in {played} (seed {plan.seed}, {_settings(hunt.rules)}{varying})"
    if not hunt.is_over:
        invariants = _count(len(hunt.rules.program.invariants), "invariant")
        yield f"  checked: {invariants} and {_count(len(plan.laws), 'free law')}"
        if hunt.native_games:
            yield f"  and {_count(hunt.native_games, 'more game')} in machine code, for invariants and endings"
        if results.unvaried:
            yield f"  left at the default: {_some(results.unvaried)} (--vary all draws other settings)"
        yield "  endings: " + (", ".join(f"{name} {times}" for name, times in hunt.endings.most_common()) or "none")
    yield from (f"{place(gap.span)}: warning: {gap.message}" for gap in results.idle)


def coverage_lines(tally: Tally) -> Iterator[str]:
    yield from (f"{place(gap.span)}: {gap.message}" for gap in tally.gaps)
    kinds = [(kind, len(list(same))) for kind, same in groupby(sorted(gap.kind for gap in tally.gaps))]
    missed = either((_count(number, kind).replace("branchs", "branches") for kind, number in kinds), "and")
    yield f"Coverage: {_share(tally.lines_run, tally.lines)} lines ran" + f"; {missed} did not" * bool(kinds)


def mutant_lines(verdicts: list[Verdict], total: int) -> Iterator[str]:
    for verdict in verdicts:
        if not verdict.noticed_by:
            span, why = verdict.mutant.span, "unnoticed" if verdict.reached else "never run"
            yield f"{place(span)}: {why}: {verdict.mutant.description}"
            line = span.source.line(span.source.locate(span.start)[0]).partition("  #")[0]
            yield from ["    " + textwrap.shorten(line, 150)] * (line.strip() != span.text.partition("\n")[0].strip())
    noticed = sum(bool(verdict.noticed_by) for verdict in verdicts)
    yield f"Mutants: {_share(noticed, len(verdicts))} noticed" + f", in a sample from {total:,}" * (
        len(verdicts) < total
    )


def _where(span: Span | None) -> dict[str, object]:
    return {"file": span and span.source.name, "line": span and span.line}


def _gap(gap: Gap) -> dict[str, object]:
    return {"kind": gap.kind, **_where(gap.span), "message": gap.message}


def _find(find: Find, saved: Path | None) -> dict[str, object]:
    fault, game = find.fault, find.fault.game
    return {
        "law": fault.law,
        "name": fault.name,
        "message": fault.message,
        **_where(fault.span),
        "details": fault.details,
        "seed": game.seed,
        "params": game.rules.changed,
        "answers": game.answers,
        "decisions": game.decisions,
        "shrunk_from": find.length,
        "remembered": find.remembered,
        "story": story(fault),
        "test": _block(fault),
        "saved": saved and str(saved),
    }


def as_json(results: Results, plan: Plan) -> dict[str, object]:
    """A part that was not run is null."""
    hunt, tally, verdicts = results.hunt, results.tally, results.verdicts
    failed = [outcome for outcome in results.outcomes if outcome.failure]
    scenarios = {
        "passed": len(results.outcomes) - len(failed),
        "failures": [{"name": found.test.name, **_where(found.test.span), "report": found.failure} for found in failed],
    }
    properties = hunt and {
        "seed": plan.seed,
        "params": hunt.rules.changed,
        "varied": list(results.varied),
        "laws": list(plan.laws),
        "games": hunt.games,
        "decisions": hunt.decisions,
        "native_games": hunt.native_games,
        "endings": dict(hunt.endings),
        "failures": [_find(find, results.saved.get(key)) for key, find in hunt.finds.items()],
        "never_exercised": list(map(_gap, results.idle)),
    }
    unnoticed = [
        {**_where(found.mutant.span), "change": found.mutant.description, "reached": found.reached}
        for found in verdicts or ()
        if not found.noticed_by
    ]
    tried = len(verdicts or ())
    mutants = {"total": results.mutants, "tried": tried, "noticed": tried - len(unnoticed), "unnoticed": unnoticed}
    return {
        "passed": results.passed,
        "scenarios": scenarios if plan.scenarios else None,
        "properties": properties,
        "coverage": tally and {"lines": tally.lines, "lines_run": tally.lines_run, "gaps": list(map(_gap, tally.gaps))},
        "mutants": None if verdicts is None else mutants,
    }
