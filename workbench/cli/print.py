"""`rulebender print`: cards as a PDF, as images or for Tabletop Simulator; or a game's other components."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.card_options import Decks, From, Kinds, Search, Since, Where, pick
from rulebender.workbench.cli.options import Game, Json, Set, bad_usage

if TYPE_CHECKING:
    from rulebender.dsl.program.card_sizes import CardSize

_USUAL_DPI = 300
_WIDEST_BLEED = 10


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"
    card = "card"


class Format(StrEnum):
    pdf = "pdf"
    png = "png"
    tts = "tts"


_Out = Annotated[
    Path | None,
    typer.Option(metavar="PATH", help="The PDF or folder to write: by default cards.pdf, cards-png or cards-tts."),
]
_Format = Annotated[
    Format,
    typer.Option("--format", case_sensitive=False, help="A PDF, an image of each card, or for Tabletop Simulator."),
]
_Paper = Annotated[
    Paper | None,
    typer.Option(case_sensitive=False, help="The pages: a4 by default. `card` is one card to a page, with its bleed."),
]
_Size = Annotated[
    str | None,
    typer.Option(metavar="WxH", help="In millimetres, such as 70x120; or poker, bridge, mini, tarot, square, jumbo."),
]
_Bleed = Annotated[float, typer.Option(metavar="MM", help="Print this far beyond each edge of a card.")]
_Dpi = Annotated[
    int | None, typer.Option(metavar="N", min=30, max=1200, help=f"Pixels to the inch: {_USUAL_DPI} by default.")
]
_Url = Annotated[str, typer.Option(metavar="ADDRESS", help="For tts: the web folder where you will put the images.")]


def command(
    game: Game,
    out: _Out = None,
    format_: _Format = Format.pdf,
    paper: _Paper = None,
    size: _Size = None,
    bleed: _Bleed = 0,
    dpi: _Dpi = None,
    url: _Url = "",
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
    """Lay cards out as a PDF, by default 63 x 88 mm and nine to a page; or write them as images.

    Example: rulebender print GAME --size tarot --bleed 3 --paper card --out shop.pdf
    """
    from rulebender.workbench.cards.drawing import Cut
    from rulebender.workbench.cli import print_cards
    from rulebender.workbench.cli.print_components import print_components
    from rulebender.workbench.extras import require

    if components:
        for_cards: dict[str, object] = {"--backs": backs, "--deck": decks, "--kind": kinds, "--where": where}
        for_cards |= {"--search": search, "--from": files, "--since": since, "--bleed": bleed}
        for_cards |= {"--paper card": paper is Paper.card, f"--format {format_}": format_ is not Format.pdf}
        _refuse(for_cards, "it is for cards, and cannot be used with --components")
    _check_options(format_, paper, bleed, dpi, url)
    out = _checked_out(out, format_, components=components)
    asked_size = _size(size)
    require("cards", "typst")
    if components:
        print_components(game, settings, out, paper or Paper.a4, asked_size, as_json=as_json)
        return

    program, settled, wanted = pick(game, settings, decks, kinds, where, search, files)
    cut = Cut(asked_size or program.looks.size, bleed)
    target: print_cards.Target
    if format_ is Format.pdf:
        target = print_cards.Pdf(out, cut, backs, paper or Paper.a4)
    elif format_ is Format.png:
        target = print_cards.Pngs(out, cut, backs, dpi or _USUAL_DPI)
    else:
        target = print_cards.SavedObject(out, cut, True, dpi or _USUAL_DPI, url)
    print_cards.run(program, settled, wanted, target, since, as_json=as_json)


def _refuse(options: Mapping[str, object], why: str) -> None:
    for option, given in options.items():
        if given:
            raise bad_usage(why, option)


def _check_options(format_: Format, paper: Paper | None, bleed: float, dpi: int | None, url: str) -> None:
    if not 0 <= bleed <= _WIDEST_BLEED:
        raise bad_usage(f"a bleed is from 0 to {_WIDEST_BLEED} millimetres, and is usually 3", "--bleed")
    if format_ is Format.pdf:
        _refuse({"--dpi": dpi}, "it is for --format png or tts; a PDF is sharp at any size")
    elif paper is not Paper.card:  # which is just what an image is
        _refuse({"--paper": paper}, f"it is for a PDF, and cannot be used with --format {format_}")
    if format_ is Format.tts:
        _refuse({"--bleed": bleed}, "Tabletop Simulator would show it as part of the card")
    else:
        _refuse({"--url": url}, "it is for --format tts")
    if url and not re.fullmatch(r"https?://[^\s?#]+", url):
        raise bad_usage("give the address of a folder, such as https://example.com/cards", "--url")


def _checked_out(out: Path | None, format_: Format, *, components: bool) -> Path:
    if format_ is Format.pdf:
        out = out or Path("components.pdf" if components else "cards.pdf")
        if out.suffix.lower() != ".pdf":
            raise bad_usage(f"`{out}` does not end in .pdf; for a folder of images, add --format png", "--out")
    elif out and out.suffix.lower() in (".pdf", ".png", ".json"):
        raise bad_usage(f"--format {format_} writes several files, so give a folder, not `{out}`", "--out")
    return out or Path(f"cards-{format_}")


def _size(typed: str | None) -> CardSize | None:
    from rulebender.dsl.program.card_sizes import card_size

    try:
        return None if typed is None else card_size(typed)
    except ValueError as error:
        raise bad_usage(str(error), "--size") from None
