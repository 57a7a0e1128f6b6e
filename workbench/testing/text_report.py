"""The results of `rulebender test`, for people. There is a function for each part, to print as that part ends."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rulebender.dsl.diagnostics import either, place
from rulebender.dsl.program import Role, show
from rulebender.dsl.wording.english import plural
from rulebender.interpreter.commands import shell_line
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.coverage import Tally
from rulebender.workbench.testing.fault_summary import summary_of
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.hunting import Find, Hunt
from rulebender.workbench.testing.laws import FREE_LAWS, Law
from rulebender.workbench.testing.mutation import Verdict
from rulebender.workbench.testing.plan import Plan, Results
from rulebender.workbench.testing.scenario_writer import block_without_ending

_MOST_FRAMES = 3
_MOST_PARAMS_NAMED = 3
_LONGEST_QUOTED_LINE = 150


def scenario_lines(results: Results) -> Iterator[str]:
    if not results.outcomes:
        yield "Scenarios: none"
        return
    failed = results.failed_scenarios
    for outcome in failed:
        yield f'FAILED test "{outcome.test.name}"\n{outcome.failure}\n'
    yield f"Scenarios: {len(results.outcomes) - len(failed)} passed, {len(failed)} failed"


# ---------------------------------------------------------------- the hunt


def hunt_lines(hunt: Hunt, plan: Plan, results: Results) -> Iterator[str]:
    for key, find in hunt.finds.items():
        yield from find_lines(find, results.saved.get(key))
    verdict = f"{len(hunt.finds)} failed" if hunt.finds else "passed"
    played = f"{_count(hunt.games, 'game')} of {_count(hunt.decisions, 'decision')} in all"
    conditions = f"seed {plan.seed}, {_settings(hunt.rules)}"
    if results.varied:
        conditions += f", varying {_params(results.varied)}"
    yield f"Properties: {verdict} in {played} ({conditions})"
    if not hunt.is_over:
        yield from _extent_lines(hunt, plan, results)
    for gap in results.idle:
        yield f"{place(gap.span)}: warning: {gap.message}"


def _extent_lines(hunt: Hunt, plan: Plan, results: Results) -> Iterator[str]:
    """What a hunt that ran its course did and did not try, so that a pass is not taken for more than it is."""
    invariants = _count(len(hunt.rules.program.invariants), "invariant")
    yield f"  checked: {invariants} and {_count(len(plan.laws), 'free law')}"
    if hunt.native_games:
        yield f"  and {_count(hunt.native_games, 'more game')} in machine code, for invariants and endings"
    if results.unvaried:
        yield f"  left at the default: {_params(results.unvaried)} (--vary all draws other settings)"
    endings = ", ".join(f"{name} {times}" for name, times in hunt.endings.most_common())
    yield f"  endings: {endings or 'none'}"


def find_lines(find: Find, saved: Path | None) -> Iterator[str]:
    fault = find.fault
    game = fault.game
    yield f"FAILED {fault}"
    if frames := _frames(fault):
        yield f"  in {', from '.join(frames[:_MOST_FRAMES])}"
    yield f"\nA game of {_count(game.decisions, 'decision')}, {_origin(find)} ({_settings(game.rules)}):"
    for line in summary_of(fault):
        yield f"  {line}"
    yield "\nTo keep it, paste this into the scripts:"
    yield scenario_for(fault)
    if saved:
        yield f"\nTo see all of it: {shell_line(['rulebender', 'replay', saved.as_posix()])}"
    else:
        yield ""


def scenario_for(fault: Fault) -> str:
    """A `test` block that fails until the hole is mended. How the broken game ended is nothing to expect after that."""
    return block_without_ending(fault.game, _what_should_hold(fault))


def _what_should_hold(fault: Fault) -> str:
    if fault.law is Law.INVARIANT:
        return fault.name
    if fault.is_endless_loop:
        return "Nothing loops for ever"
    if fault.law is Law.ERROR:
        return f"No error at {fault.span}"
    return FREE_LAWS[fault.law].capitalize()


def _frames(fault: Fault) -> list[str]:
    frames = []
    for site in fault.stack:
        if site.routine.role is not Role.CHECK:
            frames.append(f"{site.routine.card or site.routine.name} ({site.span})")
    return list(dict.fromkeys(frames))


def _origin(find: Find) -> str:
    origin = "which failed last time too" if find.remembered else f"found in game {find.games + 1:,}"
    if find.length > find.fault.game.decisions:
        return f"{origin} and shrunk from {find.length}"
    return origin


# ---------------------------------------------------------------- coverage and mutants


def coverage_lines(tally: Tally) -> Iterator[str]:
    for gap in tally.gaps:
        yield f"{place(gap.span)}: {gap.message}"
    total = f"Coverage: {_share(tally.lines_run, tally.lines)} lines ran"
    if tally.gaps:
        kinds = Counter(gap.kind for gap in tally.gaps)
        missed = either((_count(kinds[kind], kind) for kind in sorted(kinds)), "and")
        total += f"; {missed} did not"
    yield total


def mutant_lines(verdicts: Sequence[Verdict], total: int) -> Iterator[str]:
    unnoticed = [verdict for verdict in verdicts if not verdict.noticed_by]
    for verdict in unnoticed:
        yield from _unnoticed_lines(verdict)
    summary = f"Mutants: {_share(len(verdicts) - len(unnoticed), len(verdicts))} noticed"
    if len(verdicts) < total:
        summary += f", in a sample from {total:,}"
    yield summary


def _unnoticed_lines(verdict: Verdict) -> Iterator[str]:
    """The script's line is quoted too, unless the mutant is the whole of it."""
    span = verdict.mutant.span
    why = "unnoticed" if verdict.reached else "never run"
    yield f"{place(span)}: {why}: {verdict.mutant.description}"
    line_number, _column = span.source.locate(span.start)
    code = span.source.line(line_number).partition("  #")[0]
    mutated = span.text.partition("\n")[0]
    if code.strip() != mutated.strip():
        yield "    " + textwrap.shorten(code, _LONGEST_QUOTED_LINE)


# ---------------------------------------------------------------- phrases


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def _params(names: Sequence[str]) -> str:
    if len(names) > _MOST_PARAMS_NAMED:
        return _count(len(names), "param")
    return either(names, "and")


def _share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    counts = f"{part:,} of {whole:,}"
    if not whole:
        return counts
    per_mille = part * 1000 // whole
    return f"{counts} ({per_mille / 10:g}%)"


def _settings(rules: Rules) -> str:
    settings = []
    for name, value in rules.changed.items():
        shown = "(a drawn deck)" if isinstance(value, tuple) else show(value)
        settings.append(f"{name}={shown}")
    return ", ".join(settings) or "default settings"
