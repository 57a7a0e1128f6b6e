"""`rulebender print`: cards as a PDF."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.card_options import Decks, From, Kinds, Search, Since, Where, check_out, counted, pick
from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, note, say, say_json


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def command(
    game: Game,
    out: Annotated[Path, typer.Option(metavar="FILE.pdf", help="The PDF to write.")] = Path("cards.pdf"),
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of the pages.")] = Paper.a4,
    backs: Annotated[bool, typer.Option("--backs", help="Follow each page with its backs, for duplex.")] = False,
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
    from rulebender.workbench.cards.printing import print_cards
    from rulebender.workbench.cards.selection import changed_since
    from rulebender.workbench.cards.stamps import read_stamps
    from rulebender.workbench.extras import require

    if out.suffix.lower() != ".pdf":
        raise bad_usage(f"`{out}` does not end in .pdf", "--out")
    require("cards", "typst")
    program, settled, wanted = pick(game, settings, decks, kinds, where, search, files)
    check_out(out)
    earlier = read_stamps(since) if since else {}
    cards = changed_since(wanted, earlier)
    if not cards and not (since and wanted):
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
    else:
        say(f"Nothing has changed since {since}, so no file was written.")
