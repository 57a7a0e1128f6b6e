from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, blaming, note, parse_settings, say, say_json

if TYPE_CHECKING:
    from rulebender.dsl.program import Program
    from rulebender.dsl.settings import Settings
    from rulebender.workbench.cards.selection import Card

Decks = Annotated[
    list[str] | None,
    typer.Option("--deck", metavar="DECK", help="Only this deck: its name or a deck list's path. Repeatable."),
]
Kinds = Annotated[list[str] | None, typer.Option("--kind", metavar="KIND", help="Only this kind. Repeatable.")]
Where = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="TEST", help='Only where a printed field passes, as in "cost>=2". Repeatable.'),
]
Search = Annotated[str, typer.Option("--search", metavar="WORDS", help="Only with these words in the name or text.")]
From = Annotated[
    list[Path] | None,
    typer.Option("--from", metavar="FILE", help="Only those declared in this script or sheet. Repeatable."),
]
Since = Annotated[
    Path | None,
    typer.Option("--since", metavar="FILE", help="Only what is new or changed since this earlier PDF or export."),
]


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

    from rulebender.interpreter.output import write_output
    from rulebender.workbench.cards import export, selection

    if out:
        as_csv, as_json = as_csv or out.suffix.lower() == ".csv", as_json or out.suffix.lower() == ".json"
    if (as_csv and as_json) or (out and not as_csv and not as_json):
        raise bad_usage("export either CSV or JSON, to a file that ends in .csv or .json", "--out")
    program, settled, cards = pick(game, settings, decks, kinds, where, search, files)
    if since:
        cards = selection.changed_since(cards, selection.read_stamps(since))
    if out:
        keep_sources(out)
        if as_csv:  # without a byte-order mark, Excel would misread every accent
            write_output(out, "\ufeff" + export.as_csv(program, settled, cards))
        else:
            write_output(out, json.dumps(export.as_json(program, settled, cards), indent=2) + "\n")
        note(f"Wrote {counted(cards)} to {out}")
    elif as_json:
        say_json(export.as_json(program, settled, cards))
    elif as_csv:
        sys.stdout.buffer.write(export.as_csv(program, settled, cards).encode("utf-8"))
    else:
        for card in cards:
            about = ", ".join(filter(None, [card.face.kind, card.face.details()]))
            heading = f"{f'{card.copies} x ' * (card.copies != 1)}{card.face.name} ({about})"
            say("\n    ".join([heading, *card.face.lines()]))
        say("\n" * bool(cards) + counted(cards))


def pick(
    game: str, settings: Set, decks: Decks, kinds: Kinds, where: Where, search: str, files: From
) -> tuple[Program, Settings, list[Card]]:
    """A set of cards needs no `game` block and no legal decks to be listed or printed, so it is only checked."""
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.settings import settle
    from rulebender.workbench.cards.selection import BadFilter, select

    given = parse_settings(settings)
    program = check(game, tests=False)
    with blaming("--set"):
        settled = settle(program, given)
    try:
        return program, settled, select(program, settled, decks or (), kinds or (), where or (), search, files or ())
    except BadFilter as error:
        raise bad_usage(*error.args) from None


def keep_sources(out: Path) -> None:
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.interpreter.output import check_output

    try:
        check_output(out)
    except RulesError as error:
        raise bad_usage(error.diagnostics[0].message, "--out") from None


def counted(cards: list[Card]) -> str:
    copies = sum(card.copies for card in cards)
    return f"{copies} card{'s' * (copies != 1)}" + f" ({len(cards)} different)" * (copies != len(cards))
