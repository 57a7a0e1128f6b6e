"""The options by which `cards` and `print` both pick their cards."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import Set, bad_usage, blaming, note, parse_settings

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
    typer.Option("--since", metavar="FILE", help="Only what is new or changed since this PDF, folder or export."),
]


def pick(
    game: str, settings: Set, decks: Decks, kinds: Kinds, where: Where, search: str, files: From
) -> tuple[Program, Settings, list[Card]]:
    """A set of cards needs no `game` block and no legal decks to be listed or printed, so it is only checked."""
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.settings import settle
    from rulebender.workbench.cards.selection import BadFilter, select

    given = parse_settings(settings)
    program = check(game, tests=False)
    for doubt in program.doubts:
        note(doubt)
    with blaming("--set"):
        settled = settle(program, given)
    try:
        return program, settled, select(program, settled, decks or (), kinds or (), where or (), search, files or ())
    except BadFilter as error:
        raise bad_usage(str(error), error.option) from None


def check_out(out: Path) -> None:
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.interpreter.output import check_output

    try:
        check_output(out)
    except RulesError as error:
        raise bad_usage(error.diagnostics[0].message, "--out") from None


def counted(cards: list[Card]) -> str:
    from rulebender.dsl.diagnostics import plural

    copies = sum(card.copies for card in cards)
    if copies == len(cards):
        return plural(copies, "card")
    return f"{plural(copies, 'card')} ({len(cards)} different)"
