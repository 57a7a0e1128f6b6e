"""`rulebender print`: cards, or a game's other components, as a PDF."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.card_options import Decks, From, Kinds, Search, Since, Where, check_out, counted, pick
from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, blaming, note, parse_settings, say, say_json

if TYPE_CHECKING:
    from rulebender.workbench.cards.components import Components


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def command(
    game: Game,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.pdf", help="The PDF to write: by default cards.pdf, or components.pdf.")
    ] = None,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of the pages.")] = Paper.a4,
    backs: Annotated[bool, typer.Option("--backs", help="Follow each page with its backs, for duplex.")] = False,
    components: Annotated[
        bool, typer.Option("--components", help="Print boards, pieces and reference cards, in place of the cards.")
    ] = False,
    decks: Decks = None,
    kinds: Kinds = None,
    where: Where = None,
    search: Search = "",
    files: From = None,
    since: Since = None,
    settings: Set = None,
    as_json: Json = False,
) -> None:
    """Lay cards out as a PDF: 63 x 88 mm, nine to a page, with cut marks.

    Example: rulebender print GAME --out new.pdf --since yesterday.pdf
    """
    from rulebender.dsl.diagnostics import Diagnostic, plural
    from rulebender.dsl.wording import stray_numbers
    from rulebender.interpreter.output import write_output
    from rulebender.workbench.cards.components import has_components
    from rulebender.workbench.cards.printing import print_cards
    from rulebender.workbench.cards.selection import changed_since
    from rulebender.workbench.cards.stamps import read_stamps
    from rulebender.workbench.extras import require

    out = out or Path("components.pdf" if components else "cards.pdf")
    if out.suffix.lower() != ".pdf":
        raise bad_usage(f"`{out}` does not end in .pdf", "--out")
    require("cards", "typst")
    if components:
        for_cards: dict[str, object] = {"--backs": backs, "--deck": decks, "--kind": kinds, "--where": where}
        for_cards |= {"--search": search, "--from": files, "--since": since}
        for option, given in for_cards.items():
            if given:
                raise bad_usage("it is for cards, and cannot be used with --components", option)
        _print_components(game, settings, out, paper, as_json=as_json)
        return
    program, settled, wanted = pick(game, settings, decks, kinds, where, search, files)
    check_out(out)
    earlier = read_stamps(since) if since else {}
    cards = changed_since(wanted, earlier)
    if not cards and not (since and wanted):
        if has_components(program) and not program.designs:
            raise bad_usage("there are no such cards to print; this game has only what --components prints")
        raise bad_usage("there are no such cards to print")
    pages = 0
    warnings: list[Diagnostic] = []
    if cards:
        # The PDF records all that is now on paper, so that it can be the next `--since`.
        on_paper = {card.face.fingerprint(): card.copies for card in wanted}
        on_paper |= {face: max(copies, on_paper.get(face, 0)) for face, copies in earlier.items()}
        printed = print_cards(program, cards, paper.value, backs, on_paper)
        write_output(out, printed.pdf)
        pages = printed.pages
        places = {card.design.span for card in cards}
        warnings += printed.warnings
        warnings += [found for found in stray_numbers(program, settled) if found.span in places]
    for warning in warnings:
        note(warning)
    if as_json:
        listed = {card.face.name: card.copies for card in cards}
        messages = [warning.message for warning in warnings]
        say_json({"out": str(out) if cards else None, "pages": pages, "cards": listed, "warnings": messages})
    elif cards:
        say(f"Wrote {counted(cards)} on {plural(pages, 'page')} to {out}. Print it at actual size.")
        if has_components(program):
            note("This game also has a board, pieces or reference cards: print them with --components.")
    else:
        say(f"Nothing has changed since {since}, so no file was written.")


def _print_components(game: str, settings: Set, out: Path, paper: Paper, *, as_json: bool) -> None:
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.diagnostics import plural
    from rulebender.interpreter.output import write_output
    from rulebender.workbench.cards.component_pages import print_components
    from rulebender.workbench.cards.components import components_of

    params = parse_settings(settings)
    program = check(game, tests=False)
    check_out(out)
    with blaming("--set"):
        components = components_of(program, params)
    if not (components.boards or components.pieces or components.reference_cards):
        problem = "this game has no grid, and no `supply`, `standee` or `reference` hint that gives something to print"
        raise bad_usage(problem, "--components")
    printed = print_components(components, paper.value)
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
