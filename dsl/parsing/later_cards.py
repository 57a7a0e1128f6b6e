"""Lets a script keep its own card when a bundled game that it imports gains one of that name later.

As in later_names.py, the bundled card gives way. It takes a longer name in that game's scripts, tests and deck lists,
so those go on meaning the card that they were written for.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.imports import Loader
from rulebender.dsl.parsing.later_names import bundled_paths, declarations_in_release_1, imported_games
from rulebender.dsl.source import Source

_SUFFIX = " (bundled)"


class Renaming:
    """`names` are those of the bundled cards that give way."""

    def __init__(self, loader: Loader, names: set[str]) -> None:
        self._loader = loader
        self._names = names
        self._paths = bundled_paths(loader)
        self._folders = {loader.files.folder_of(path) for path in self._paths}
        # The longest first, so that a name inside another card's name is left alone.
        longest_first = sorted(_bundled_cards(loader), key=len, reverse=True)
        self._any_name = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)")

    def in_scripts(self, nodes: list[s.Node]) -> list[s.Node]:
        return [self._in_node(node) if node.span.source.path in self._paths else node for node in nodes]

    def in_deck_list(self, source: Source) -> Source:
        if self._loader.files.folder_of(source.path) not in self._folders:
            return source
        return attrs.evolve(source, text=self._in_text(source.text))

    def _in_node(self, node: Any) -> Any:
        if isinstance(node, s.String):
            parts = (self._in_text(part) if isinstance(part, str) else self._in_node(part) for part in node.parts)
            return attrs.evolve(node, parts=tuple(parts))
        if isinstance(node, tuple):
            return tuple(map(self._in_node, node))
        if isinstance(node, s.Node):
            fields = attrs.fields(type(node))
            return type(node)(**{field.name: self._in_node(getattr(node, field.name)) for field in fields})
        return node

    def _in_text(self, text: str) -> str:
        return self._any_name.sub(lambda found: found[0] + _SUFFIX if found[0] in self._names else found[0], text)


def renaming_for(loader: Loader, declared_twice: set[str]) -> Renaming | None:
    """What settles those of the clashes that are with cards which release 1 did not have, if any are."""
    names = declared_twice & _bundled_cards(loader)
    for game in imported_games(loader):
        if names:
            names -= set(cards_in(declarations_in_release_1(game)))
    return Renaming(loader, names) if names else None


def _bundled_cards(loader: Loader) -> set[str]:
    paths = bundled_paths(loader)
    return set(cards_in(node for node in loader.declarations if node.span.source.path in paths))


def cards_in(nodes: Iterable[s.Node]) -> Iterator[str]:
    """The names of the cards that are declared, as they are written."""
    return (node.name.text for node in nodes if isinstance(node, s.Card))
