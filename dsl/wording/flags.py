"""The warnings about cards whose text cannot be trusted."""

from collections import defaultdict
from collections.abc import Iterable

from rulebender.dsl.diagnostics import Diagnostic, Severity, either
from rulebender.dsl.program import Design, Program, Routine
from rulebender.dsl.settings import Settings
from rulebender.dsl.source import Span
from rulebender.dsl.wording.card_text import wording
from rulebender.dsl.wording.ledger import Doubt
from rulebender.dsl.wording.number_check import stale_says, stray_numbers, with_parts
from rulebender.dsl.wording.sound_cards import SoundCards

_MOST_NAMED = 4
_FEWEST_REMEMBERED = 150  # fewer are worded in no time


def text_warnings(program: Program, settings: Settings, cards: Iterable[Design]) -> list[Diagnostic]:
    """For these cards and their moves. Cards that share a line which cannot be worded share its warning."""
    cards = list(dict.fromkeys(cards))
    names: dict[Doubt, list[str]] = defaultdict(list)
    quoted: set[Routine] = set()
    sound = SoundCards(program, settings) if len(cards) >= _FEWEST_REMEMBERED else None
    for design in dict.fromkeys(with_parts(cards, settings)):
        if not design.name:
            continue  # an icon is drawn, not worded
        known = sound.quoted_by(design) if sound else None
        if known is not None:
            quoted.update(known)
            continue
        worded = wording(design, program, settings)
        quoted |= worded.quoted
        for doubt in worded.doubts:
            names[doubt].append(design.name)
        if sound and not worded.doubts:
            sound.keep(design, worded.quoted)

    found = [_warning(doubt, named) for doubt, named in names.items()]
    found += stray_numbers(program, settings, cards)
    for routine in sorted(quoted, key=lambda routine: routine.name):
        if stale := stale_says(routine, settings):
            found.append(stale)
    return found


def _warning(doubt: Doubt, names: list[str]) -> Diagnostic:
    named = [f'"{name}"' for name in names[:_MOST_NAMED]]
    if len(names) > _MOST_NAMED:
        named.append(f"{len(names) - _MOST_NAMED:,} more")
    hint = "give the card a `text`"
    if doubt.mend:
        hint = f"{doubt.mend}, or {hint}"
    span = doubt.span
    first_line = Span(span.source, span.start, span.start + len(span.text.partition("\n")[0].rstrip()))
    fault = "cannot be worded well" if doubt.awkward else "cannot be worded in full"
    message = f"{either(named, 'and')} {fault}: {doubt.why}"
    return Diagnostic(first_line, message, hint, Severity.WARNING)
