"""One failing game, as the reports for people and for programs tell it."""

from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from rulebender.dsl.program import Role
from rulebender.interpreter.commands import shell_line
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.hunting import Find
from rulebender.workbench.testing.laws import FREE_LAWS, Law
from rulebender.workbench.testing.phrases import counted, settings_in_words, where
from rulebender.workbench.testing.scenario_writer import block_without_ending
from rulebender.workbench.testing.stories.position_tests import position_test
from rulebender.workbench.testing.stories.telling import Story, story_of

_MOST_FRAMES = 3


@frozen
class Account:
    """A fault's story, and a `test` block that fails until the hole is mended.

    The block plays the whole game unless it `starts_from_position`, which is then the story's table.
    """

    story: Story
    test: str
    starts_from_position: bool


def account_of(fault: Fault) -> Account:
    story = story_of(fault)
    name = _what_should_hold(fault)
    needs_start = fault.law in FREE_LAWS  # only a test that plays from the start is held to those
    if not needs_start and (test := position_test(fault, story, name)):
        return Account(story, test, starts_from_position=True)
    # How the broken game ended is nothing to expect once it is mended.
    return Account(story, block_without_ending(fault.game, name), starts_from_position=False)


def find_lines(find: Find, saved: Path | None) -> Iterator[str]:
    fault = find.fault
    game = fault.game
    account = account_of(fault)
    yield f"FAILED {fault}"
    if frames := _frames(fault):
        yield f"  in {', from '.join(frames[:_MOST_FRAMES])}"
    yield f"\nA game of {counted(game.decisions, 'decision')}, {_origin(find)} ({settings_in_words(game.rules)})."
    yield from account.story.lines
    if account.starts_from_position:
        yield "\nTo keep it, paste this into the scripts:"
    else:
        yield "\nTo keep it, paste this into the scripts. It plays the whole game, as it could not start later:"
    yield account.test
    if account.starts_from_position:
        yield "(If the cause lies earlier, and your mend stops this table from arising, delete the test.)"
    if saved:
        yield f"\nTo see all of it: {shell_line(['rulebender', 'replay', saved.as_posix()])}"
    else:
        yield ""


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
    account = account_of(fault)
    return {
        "law": fault.law,
        "name": fault.name,
        "message": fault.message,
        **where(fault.span),
        "details": fault.details,
        "seed": game.seed,
        "params": game.rules.changed,
        "manual_chance": game.manual_chance,
        "answers": game.answers,
        "decisions": game.decisions,
        "shrunk_from": find.length,
        "remembered": find.remembered,
        "story": account.story.lines,
        "table": account.story.table,
        "decisions_after_table": account.story.decisions,
        "test": account.test,
        "test_starts_from_position": account.starts_from_position,
        "saved": str(saved) if saved else None,
    }
