"""Lets a script keep its own names when a bundled game that it imports takes one of them up later.

Declaring a name twice is an error, but it cannot be one for a name that release 1's game did not have: the script may
be older than the name. So the bundled game's name gives way, by being spelt differently in all of that game's files.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from rulebender.dsl.diagnostics import Problems
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.imports import Loader
from rulebender.dsl.parsing.tags import SETTER_PREFIX, FieldRole, Role
from rulebender.dsl.reading.bundled import released_game
from rulebender.dsl.reading.files import Files


class Declared(NamedTuple):
    """A name, and the kind that it is a field or an ability of. Any other name is the game's own."""

    word: str
    of: str = "Game"


def with_own_names_kept(loader: Loader) -> list[s.Node]:
    """The loader's declarations, with the later names of bundled games out of the way of the script's own."""
    bundled = bundled_paths(loader)
    if not bundled:
        return loader.declarations

    theirs = set(declared_in(node for node in loader.declarations if node.span.source.path in bundled))
    ours = set(declared_in(node for node in loader.declarations if node.span.source.path not in bundled))
    clashes = {own for own in ours if _clashes(own, theirs)}
    for name in imported_games(loader):
        if clashes:
            released = declared_in_release_1(name)
            clashes = {own for own in clashes if not _clashes(own, released)}
    if not clashes:
        return loader.declarations

    taken = {declared.word for declared in theirs | ours}
    spellings = {own.word: _unused_spelling(own.word, taken) for own in clashes}
    spellings |= {SETTER_PREFIX + word: SETTER_PREFIX + spelling for word, spelling in spellings.items()}
    return [_respelt(node, spellings) if node.span.source.path in bundled else node for node in loader.declarations]


def imported_games(loader: Loader) -> list[str]:
    """The bundled games that are loaded as they are today."""
    return [name for name, path in loader.files.games.items() if path in loader.sources and "@" not in name]


def bundled_paths(loader: Loader) -> set[str]:
    """The scripts of those games, or none if the game that is being loaded is one of them."""
    files = loader.files
    folders = {files.folder_of(files.games[name]) for name in imported_games(loader)}
    if not folders or files.folder_of(files.entry) in folders:
        return set()
    return {path for path in loader.sources if files.folder_of(path) in folders}


def _clashes(one: Declared, others: Iterable[Declared]) -> bool:
    """Fields of two kinds may clash, as one kind may be based on the other."""
    return any(one.word == other.word and (one.of == "Game") == (other.of == "Game") for other in others)


def declared_in_release_1(game: str) -> set[Declared]:
    return set(declared_in(declarations_in_release_1(game)))


def declarations_in_release_1(game: str) -> list[s.Node]:
    entry = released_game(f"{game}@1")
    if not entry:
        return []
    loader = Loader(Files(entry), Problems(), tests=False)
    loader.load(entry)
    return loader.declarations


def declared_in(nodes: Iterable[s.Node]) -> Iterator[Declared]:
    """The names that these declarations bring in. A `replace` brings in none."""
    for node in nodes:
        match node:
            case s.Routine() | s.Field() | s.Grid() | s.Deck() | s.Ending() | s.Metric() | s.Param():
                yield Declared(node.name.name)
            case s.Enum():
                names = node.members if node.extends else (node.name, *node.members)
                yield from (Declared(name.name) for name in names)
            case s.Kind():
                yield Declared(node.name.name)
                yield from _members(node.name.name, node.members)
            case s.Extend():
                yield from _members(node.name.name, node.members)
            case s.Card():
                yield from _members(node.kind.name, node.members)


def _members(kind: str, members: s.Members) -> Iterator[Declared]:
    """A printed field with no type may only be giving a value to one that exists, and an `on` declares nothing."""
    for member in members:
        is_field = isinstance(member, s.Field) and (member.role is not FieldRole.PRINTED or member.type)
        is_ability = isinstance(member, s.Routine) and member.role is Role.ABILITY
        if isinstance(member, s.Field | s.Routine) and (is_field or is_ability):
            yield Declared(member.name.name, kind)


def _unused_spelling(word: str, taken: set[str]) -> str:
    while word in taken:
        word += "_"
    return word


def _respelt(node: Any, spellings: Mapping[str, str]) -> Any:
    if isinstance(node, s.Name):
        return attrs.evolve(node, name=spellings.get(node.name, node.name))
    if isinstance(node, tuple):
        return tuple(_respelt(item, spellings) for item in node)
    if isinstance(node, s.Node):
        parts = {field.name: _respelt(getattr(node, field.name), spellings) for field in attrs.fields(type(node))}
        return type(node)(**parts)
    return node
