"""One failing game, as the reports for people and for programs tell it."""

from collections.abc import Iterator
from pathlib import Path

from rulebender.dsl.program import Role
from rulebender.interpreter.commands import shell_line
from rulebender.workbench.testing.fault_summary import summary_of
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.hunting import Find
from rulebender.workbench.testing.laws import FREE_LAWS, Law
from rulebender.workbench.testing.phrases import counted, settings_in_words, where
from rulebender.workbench.testing.scenario_writer import block_without_ending

_MOST_FRAMES = 3


def find_lines(find: Find, saved: Path | None) -> Iterator[str]:
    fault = find.fault
    game = fault.game
    yield f"FAILED {fault}"
    if frames := _frames(fault):
        yield f"  in {', from '.join(frames[:_MOST_FRAMES])}"
    yield f"\nA game of {counted(game.decisions, 'decision')}, {_origin(find)} ({settings_in_words(game.rules)}):"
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


def find_json(find: Find, saved: Path | None) -> dict[str, object]:
    fault = find.fault
    game = fault.game
    return {
        "law": fault.law,
        "name": fault.name,
        "message": fault.message,
        **where(fault.span),
        "details": fault.details,
        "seed": game.seed,
        "params": game.rules.changed,
        "answers": game.answers,
        "decisions": game.decisions,
        "shrunk_from": find.length,
        "remembered": find.remembered,
        "story": summary_of(fault),
        "test": scenario_for(fault),
        "saved": str(saved) if saved else None,
    }
