"""Checks `deck` declarations. A param may name a deck, so it is declared early, and filled once the cards are known."""

from collections import Counter

from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import Deck, Design
from rulebender.dsl.settings import deck_lists


def declare(context: Context, node: s.Deck) -> Deck:
    kind = context.kind(node.kind) or context.program.kinds["Thing"]
    return Deck(node.name.name, node.name.span, kind)


def fill(context: Context, deck: Deck, node: s.Deck) -> None:
    if node.path:
        _fill_from_file(context, deck, node.path)
        return
    code = before_play(context, node.span)
    copies: Counter[Design] = Counter()
    for entry in node.entries:
        design = constant(context, code.expect(entry.name, deck.kind))
        if isinstance(design, Design):
            copies[design] += entry.copies
    deck_lists.fill(deck, copies, node.name.span, context.problems)


def _fill_from_file(context: Context, deck: Deck, path: s.String) -> None:
    files = context.program.files
    try:
        found = files.beside(path.span, path.text)
        source = deck_lists.deck_source(found, files.name(found), files.read(found, path.span), context.program)
        if context.renaming:
            source = context.renaming.in_deck_list(source)
        deck_lists.read_deck(source, deck, context.program, context.problems)
    except RulesError as error:
        context.problems.found += error.diagnostics
