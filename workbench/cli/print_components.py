"""`rulebender print --components`: boards, pieces and reference cards."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rulebender.workbench.cli.card_options import check_out
from rulebender.workbench.cli.options import Set, bad_usage, blaming, note, parse_settings, say, say_json

if TYPE_CHECKING:
    from rulebender.dsl.program.card_sizes import CardSize
    from rulebender.workbench.cards.components import Components


def print_components(game: str, settings: Set, out: Path, paper: str, size: CardSize | None, *, as_json: bool) -> None:
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.diagnostics import plural
    from rulebender.interpreter.output import write_output
    from rulebender.workbench.cards import component_pages
    from rulebender.workbench.cards.components import components_of

    if size and not component_pages.fits_on_a_page(size):
        raise bad_usage(f"a reference card of {size} mm does not fit on the page", "--size")
    params = parse_settings(settings)
    program = check(game, tests=False)
    check_out(out)
    with blaming("--set"):
        components = components_of(program, params)
    if not (components.boards or components.pieces or components.reference_cards):
        problem = "this game has no grid, and no `supply`, `standee` or `reference` hint that gives something to print"
        raise bad_usage(problem, "--components")
    printed = component_pages.print_components(components, paper, size)
    write_output(out, printed.pdf)
    for warning in printed.warnings:
        note(warning)
    if as_json:
        messages = [warning.message for warning in printed.warnings]
        say_json({"out": str(out), "pages": printed.pages, **_listed(components), "warnings": messages})
        return
    say(f"Wrote {_counted(components)} on {plural(printed.pages, 'page')} to {out}. Print it at actual size.")
    if not components.pieces:
        note("There are no pieces. To have some, style a field, a member or a kind with a hint such as `supply = 20`.")


def _listed(components: Components) -> dict[str, object]:
    pieces = [{"name": it.look.full_name, "count": it.count, "standee": it.stands} for it in components.pieces]
    return {
        "boards": [board.name for board in components.boards],
        "pieces": pieces,
        "reference_cards": {card.name: card.paragraphs for card in components.reference_cards},
    }


def _counted(components: Components) -> str:
    from rulebender.dsl.diagnostics import either, plural

    counts = {
        "board": len(components.boards),
        "standee": sum(piece.count for piece in components.pieces if piece.stands),
        "token": sum(piece.count for piece in components.pieces if not piece.stands),
        "reference card": len(components.reference_cards),
    }
    return either([plural(count, noun) for noun, count in counts.items() if count], "and")
