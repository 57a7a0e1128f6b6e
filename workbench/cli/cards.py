"""`rulebender cards`: a game's cards, listed or exported."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.card_options import Decks, From, Kinds, Search, Since, Where, check_out, counted, pick
from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, note, say, say_json

if TYPE_CHECKING:
    from rulebender.workbench.cards.selection import Card


class _Format(StrEnum):
    CSV = ".csv"
    JSON = ".json"


def command(
    game: Game,
    decks: Decks = None,
    kinds: Kinds = None,
    where: Where = None,
    search: Search = "",
    files: From = None,
    since: Since = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Export to a .csv or .json file.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the cards as CSV.")] = False,
    as_json: Json = False,
    settings: Set = None,
) -> None:
    """List a game's cards with their rules text, or export them.

    Example: rulebender cards GAME --where "cost<=1" --out cheap.csv
    """
    import json
    import sys

    from rulebender.dsl.diagnostics import RulesError
    from rulebender.dsl.wording import text_warnings
    from rulebender.interpreter.output import write_output
    from rulebender.workbench.cards import export
    from rulebender.workbench.cards.changes import changed_since, stale_texts
    from rulebender.workbench.cards.stamps import read_stamps

    suffix = out.suffix.lower() if out else ""
    flags = {_Format.CSV: as_csv, _Format.JSON: as_json}
    formats = [format_ for format_, is_asked in flags.items() if is_asked or suffix == format_]
    if len(formats) > 1 or (out and not formats):
        raise bad_usage("export either CSV or JSON, to a file that ends in .csv or .json", "--out")
    program, settled, cards = pick(game, settings, decks, kinds, where, search, files)
    if since:
        earlier = read_stamps(since)
        for warning in stale_texts(cards, earlier, str(since)):
            note(warning)
        cards = changed_since(cards, earlier)
    if out:
        check_out(out)
        if _Format.CSV in formats:  # without a byte-order mark, Excel would misread every accent
            write_output(out, "\ufeff" + export.as_csv(program, settled, cards))
        else:
            write_output(out, json.dumps(export.as_json(program, settled, cards), indent=2) + "\n")
        note(f"Wrote {counted(cards)} to {out}")
    elif _Format.JSON in formats:
        say_json(export.as_json(program, settled, cards))
    elif _Format.CSV in formats:
        sys.stdout.buffer.write(export.as_csv(program, settled, cards).encode("utf-8"))
    else:
        _list(cards)
    if warnings := text_warnings(program, settled, (card.design for card in cards)):
        note(RulesError(warnings))


def _list(cards: list[Card]) -> None:
    for card in cards:
        about = ", ".join(filter(None, [card.face.kind, card.face.details()]))
        heading = f"{card.face.name} ({about})"
        if card.copies != 1:
            heading = f"{card.copies} x {heading}"
        say("\n    ".join([heading, *card.face.lines()]))
    if cards:
        say("")
    say(counted(cards))
