"""Cards on pages.

Typst draws each different *side*, a face or a back, once, and then lays copies of those drawings out on pages.
"""

from typing import Literal

import attrs

from rulebender.dsl.diagnostics import Diagnostic, Severity, error_at
from rulebender.dsl.program import Program
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.stamps import stamp
from rulebender.workbench.cards.templates import StagedTemplate, stage_template
from rulebender.workbench.cards.typesetting import Drawn, Printed, scratch_folder, typeset

CARDS = 5_000
SIDES = 2_000  # Typst needs most of a megabyte for each

_Side = tuple[Literal["face", "back"], int]  # and the index of a card that has it


def print_cards(
    program: Program,
    cards: list[Card],
    paper: str = "a4",
    backs: bool = False,
    on_paper: dict[str, int] | None = None,
    seconds: float | None = None,
) -> Printed:
    """For a later `--since`, the PDF records `on_paper`: copies, by fingerprint. By default, that is these cards."""
    total = sum(card.copies for card in cards)
    sides_of_cards = _sides_of(cards, program, backs=backs)
    sides = list(dict.fromkeys(side for own in sides_of_cards for side in own))
    if total > CARDS or len(sides) > SIDES:
        problem = f"this is over the limit for one PDF: {CARDS:,} cards, with {SIDES:,} different faces and backs"
        raise error_at(None, problem, "print them in parts, with --deck, --kind or --where")
    drawing = {side: page for page, side in enumerate(sides, 1)}
    order = []
    for card, own in zip(cards, sides_of_cards, strict=True):
        order += [[drawing[side] for side in own]] * card.copies
    with scratch_folder() as root:
        template = stage_template(program, root)
        job: dict[str, object] = {
            "title": program.title,
            "template": bool(template),
            "stamps": [stamp(*pair) for pair in on_paper.items()] if on_paper else [card.stamp for card in cards],
            "sides": sides,
            "order": order,
            "cards": [_data(program, card, template) for card in cards],
        }
        result = typeset(root, "cards", job, paper, seconds or 60 + total / 10, template)
    drawn = [Drawn(card.face.name, card.design.span, attrs.asdict(card.face)) for card in cards]
    warnings = result.warnings_about(drawn)
    warnings += [Diagnostic(None, f"the template: {remark}", "", Severity.WARNING) for remark in result.remarks]
    return Printed(result.pdf, result.pages, tuple(warnings))


def _sides_of(cards: list[Card], program: Program, *, backs: bool) -> list[list[_Side]]:
    """Cards with the same back share its drawing. Only a template's backs can differ from card to card."""
    found = []
    first_with: dict[str, int] = {}
    for index, card in enumerate(cards):
        sides: list[_Side] = [("face", index)]
        if backs:
            sides.append(("back", index if program.template else first_with.setdefault(card.face.back, index)))
        found.append(sides)
    return found


def _data(program: Program, card: Card, template: StagedTemplate | None) -> dict[str, object]:
    picture = template.picture_of(card.face.name) if template else None
    return attrs.asdict(card.face) | {"game": program.title, "picture": picture, "reminders": card.face.reminders}
