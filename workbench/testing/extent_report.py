"""What a hunt that ran its course did and did not reach, so that a pass is not taken for more than it is."""

import textwrap
from collections.abc import Iterator, Sequence

from rulebender.dsl.diagnostics import either
from rulebender.workbench.testing.guided_stage import GuidedStage
from rulebender.workbench.testing.hunting import Hunt
from rulebender.workbench.testing.idle_invariants import excerpt
from rulebender.workbench.testing.margins import Margin
from rulebender.workbench.testing.phrases import counted, params_in_words, where
from rulebender.workbench.testing.plan import Plan, Results
from rulebender.workbench.testing.unreached import Unreached

_WIDTH = 120
_MOST_NAMED = 40
_MOST_PAIRS_NAMED = 3


def extent_lines(hunt: Hunt, plan: Plan, results: Results) -> Iterator[str]:
    invariants = counted(len(hunt.rules.program.invariants), "invariant")
    yield f"  checked: {invariants} and {counted(len(plan.laws), 'free law')}"
    if hunt.native_games:
        yield f"  and {counted(hunt.native_games, 'more game')} in machine code, for invariants and endings"
    yield from _guided_lines(hunt)
    if results.unvaried:
        yield f"  left at the default: {params_in_words(results.unvaried)} (--vary all draws other settings)"
    endings = [f"{name} {times}" for name, times in hunt.endings.most_common()]
    if hunt.guided and (rare := sorted(hunt.guided.reach.endings - set(hunt.endings))):
        endings.append(f"and in the guided hunt {either(rare, 'and')}")
    yield f"  endings: {', '.join(endings) or 'none'}"
    if results.unreached:
        yield from _unreached_lines(results.unreached)
    if results.margins:
        yield "Closest calls:"
        yield from map(_margin_line, results.margins)


def _guided_lines(hunt: Hunt) -> Iterator[str]:
    guided = hunt.guided
    if not guided:
        yield "  no guided hunt, so a rare bug may have been missed (--effort 10 makes one)"
        return
    if guided.proved_in is not None:
        claim = "every invariant holds, and no error comes," if hunt.rules.program.invariants else "no error comes"
        settings = " under the settings asked for" if guided.settings_tried > 1 else ""
        yield f"  proved: {claim} in the {counted(guided.proved_in, 'position')} that legal play can reach{settings}"
    if guided.tries:
        yield f"  guided hunt: {_effort(guided)}, for invariants, errors and endings; this is no proof"
    if guided.cut_off:
        yield f"  {guided.cut_off:,} of those grew too large for the hunt, and were cut short"


def _effort(guided: GuidedStage) -> str:
    words = counted(guided.tries, "try")
    if guided.settings_tried > 1:
        words += f" under {guided.settings_tried} settings"
    if guided.recalled:
        words += f", going on from {counted(guided.recalled, 'line')} of earlier runs"
    return words


def _unreached_lines(unreached: Unreached) -> Iterator[str]:
    lines = [
        *_listed("endings", unreached.endings),
        *_listed("cards that were never on the table", unreached.absent),
        *_listed("cards whose script never ran", unreached.idle),
        *_listed("options", [f"{excerpt(span)} ({span})" for span in unreached.options]),
    ]
    if unreached.pairs_met < unreached.pairs:
        examples = [f"{one} with {other}" for one, other in unreached.strangers[:_MOST_PAIRS_NAMED]]
        such_as = f", such as {either(examples, 'and')}" if examples else ""
        apart = unreached.pairs - unreached.pairs_met
        up_to = "up to " if unreached.lost_count else ""
        pairs = f"{unreached.pairs:,} pairs of cards that were played"
        lines += _wrapped(f"meetings: {up_to}{apart:,} of the {pairs}{such_as}")
    if lines:
        yield "Never reached in play:"
        yield from lines
    else:
        yield "  reached in play: every ending, card and option"


def _listed(heading: str, names: Sequence[str]) -> list[str]:
    if not names:
        return []
    more = f", and {len(names) - _MOST_NAMED:,} more (see --json)" if len(names) > _MOST_NAMED else ""
    return _wrapped(f"{heading}: {', '.join(names[:_MOST_NAMED])}{more}")


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)


def _margin_line(margin: Margin) -> str:
    line = f'  "{margin.invariant.name}": `{excerpt(margin.span)}` had {margin.spare:,} to spare'
    if margin.sides:
        left, right = margin.sides
        return f"{line}, at {left:,} against {right:,}"
    return line


# ---------------------------------------------------------------- for programs


def extent_json(hunt: Hunt, results: Results) -> dict[str, object]:
    return {
        "guided": hunt.guided and _guided_json(hunt.guided),
        "never_reached": results.unreached and _unreached_json(results.unreached),
        "closest_calls": [_margin_json(margin) for margin in results.margins],
    }


def _guided_json(guided: GuidedStage) -> dict[str, object]:
    return {
        "tries": guided.tries,
        "cut_off": guided.cut_off,
        "recalled": guided.recalled,
        "settings": guided.settings_tried,
        "endings": sorted(guided.reach.endings),
        "proved": guided.proved_in is not None,
        "positions": guided.proved_in,
    }


def _unreached_json(unreached: Unreached) -> dict[str, object]:
    return {
        "endings": unreached.endings,
        "cards": unreached.absent,
        "scripts_of_cards": unreached.idle,
        "options": [{"label": excerpt(span), **where(span)} for span in unreached.options],
        "pairs": unreached.strangers,
        "pair_count": unreached.pairs - unreached.pairs_met,
        "pair_count_is_exact": not unreached.lost_count,
    }


def _margin_json(margin: Margin) -> dict[str, object]:
    return {
        "invariant": margin.invariant.name,
        "comparison": margin.span.text,
        **where(margin.span),
        "spare": margin.spare,
        "sides": margin.sides,
    }
