"""The results of `rulebender test`, as `--json` prints them."""

from collections.abc import Sequence

from rulebender.workbench.testing.coverage import Gap, Tally
from rulebender.workbench.testing.extent_report import extent_json
from rulebender.workbench.testing.failure_report import find_json
from rulebender.workbench.testing.hunting import Hunt
from rulebender.workbench.testing.mutation import Verdict
from rulebender.workbench.testing.phrases import where
from rulebender.workbench.testing.plan import Plan, Results
from rulebender.workbench.testing.scenarios import Tried

Json = dict[str, object]


def json_report(results: Results, plan: Plan) -> Json:
    """A part that was not run is null."""
    return {
        "passed": results.passed,
        "scenarios": _scenarios(results) if plan.scenarios else None,
        "properties": _properties(results.hunt, results, plan) if results.hunt else None,
        "coverage": _coverage(results.tally) if results.tally else None,
        "mutants": None if results.verdicts is None else _mutants(results.verdicts, results.mutants),
    }


def _scenarios(results: Results) -> Json:
    failures = []
    for outcome in results.failed_scenarios:
        failures.append({"name": outcome.test.name, **where(outcome.test.span), "report": outcome.failure})
    with_any = [_tried(outcome.test.name, outcome.tried) for outcome in results.outcomes if outcome.tried]
    return {"passed": len(results.outcomes) - len(failures), "failures": failures, "with_any": with_any}


def _tried(name: str, tried: Tried) -> Json:
    return {
        "name": name,
        "examples": tried.examples,
        "discarded": tried.discarded,
        "exhaustive": tried.is_exhaustive,
        "unreached": [where(span) for span in tried.unreached],
    }


def _properties(hunt: Hunt, results: Results, plan: Plan) -> Json:
    return {
        "seed": plan.seed,
        "params": hunt.rules.changed,
        "varied": list(results.varied),
        "laws": list(plan.laws),
        "games": hunt.games,
        "decisions": hunt.decisions,
        "native_games": hunt.native_games,
        "endings": dict(hunt.endings),
        "failures": [find_json(find, results.saved.get(key)) for key, find in hunt.finds.items()],
        "never_exercised": [_gap(gap) for gap in results.idle],
        **extent_json(hunt, results),
    }


def _coverage(tally: Tally) -> Json:
    return {"lines": tally.lines, "lines_run": tally.lines_run, "gaps": [_gap(gap) for gap in tally.gaps]}


def _gap(gap: Gap) -> Json:
    return {"kind": gap.kind, **where(gap.span), "message": gap.message}


def _mutants(verdicts: Sequence[Verdict], total: int) -> Json:
    unnoticed = []
    for verdict in verdicts:
        if not verdict.noticed_by:
            mutant = verdict.mutant
            unnoticed.append({**where(mutant.span), "change": mutant.description, "reached": verdict.reached})
    return {"total": total, "tried": len(verdicts), "noticed": len(verdicts) - len(unnoticed), "unnoticed": unnoticed}
