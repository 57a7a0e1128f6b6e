"""The results of `rulebender test`, for people. There is a function for each part, to print as that part ends."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from rulebender.dsl.diagnostics import either, place
from rulebender.workbench.testing.coverage import Tally
from rulebender.workbench.testing.extent_report import extent_lines
from rulebender.workbench.testing.failure_report import find_lines
from rulebender.workbench.testing.hunting import Hunt
from rulebender.workbench.testing.mutation import Verdict
from rulebender.workbench.testing.phrases import counted, params_in_words, settings_in_words, share
from rulebender.workbench.testing.plan import Plan, Results
from rulebender.workbench.testing.scenarios import Tried

_LONGEST_QUOTED_LINE = 150


def scenario_lines(results: Results) -> Iterator[str]:
    if not results.outcomes:
        yield "Scenarios: none"
        return
    failed = results.failed_scenarios
    for outcome in failed:
        yield f'FAILED test "{outcome.test.name}"\n{outcome.failure}\n'
    yield f"Scenarios: {len(results.outcomes) - len(failed)} passed, {len(failed)} failed"
    if tried := [outcome.tried for outcome in results.outcomes if outcome.tried]:
        yield from _example_lines(tried)


def _example_lines(tried: Sequence[Tried]) -> Iterator[str]:
    line = f"  {counted(len(tried), 'test')} with `any`: {counted(sum(each.examples for each in tried), 'example')}"
    if discarded := sum(each.discarded for each in tried):
        line += f", and {discarded:,} discarded"
    exhaustive = sum(each.is_exhaustive for each in tried)
    yield f"{line}; {exhaustive or 'none'} tried every example that there is"
    for each in tried:
        for span in each.unreached:
            yield f"{place(span)}: warning: no example came to this line"


# ---------------------------------------------------------------- the hunt


def hunt_lines(hunt: Hunt, plan: Plan, results: Results) -> Iterator[str]:
    for key, find in hunt.finds.items():
        yield from find_lines(find, results.saved.get(key))
    verdict = f"{len(hunt.finds)} failed" if hunt.finds else "passed"
    played = f"{counted(hunt.games, 'game')} of {counted(hunt.decisions, 'decision')} in all"
    if hunt.is_over and hunt.guided:
        played = f"the guided hunt, after {played}"
    conditions = f"seed {plan.seed}, {settings_in_words(hunt.rules)}"
    if results.varied:
        conditions += f", varying {params_in_words(results.varied)}"
    yield f"Properties: {verdict} in {played} ({conditions})"
    if not hunt.is_over:
        yield from extent_lines(hunt, plan, results)
    for gap in results.idle:
        yield f"{place(gap.span)}: warning: {gap.message}"


# ---------------------------------------------------------------- coverage and mutants


def coverage_lines(tally: Tally) -> Iterator[str]:
    for gap in tally.gaps:
        yield f"{place(gap.span)}: {gap.message}"
    total = f"Coverage: {share(tally.lines_run, tally.lines)} lines ran"
    if tally.gaps:
        kinds = Counter(gap.kind for gap in tally.gaps)
        missed = either((counted(kinds[kind], kind) for kind in sorted(kinds)), "and")
        total += f"; {missed} did not"
    yield total


def mutant_lines(verdicts: Sequence[Verdict], total: int) -> Iterator[str]:
    unnoticed = [verdict for verdict in verdicts if not verdict.noticed_by]
    for verdict in unnoticed:
        yield from _unnoticed_lines(verdict)
    summary = f"Mutants: {share(len(verdicts) - len(unnoticed), len(verdicts))} noticed"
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
