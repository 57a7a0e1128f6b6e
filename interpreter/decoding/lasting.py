"""Turns the engine's records of lasting blocks into the `Lasting` effects of the state.

An effect's English is worked out once for each block, with blanks for what the block keeps. Each seat fills the blanks
from its own view, so the wording gives away nothing that the view hides.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from rulebender.dsl.program import Kind, ListOf, Local, Type, ZoneOf, tree as t
from rulebender.dsl.secrets import secrets_of
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.secret_blocks import secret_blocks
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.history.state import SOURCE, Blank, Frozen, Kept, Lasting
from rulebender.interpreter.lowering.catalog import LastingSite
from rulebender.interpreter.runtime import memory_map as m

if TYPE_CHECKING:
    from rulebender.interpreter.decoding.reader import Reader

# What a block keeps besides the script's locals. Like `SOURCE`, these are names that no local can have.
_ARMED = "its phase has started"
_LEAVING = "it ends with"

# Stands for a blank while the wording is made. No script's text can hold a control character.
_MARK = re.compile("(\x01[0-9]+\x02)")

Wording = tuple[str | Blank, ...]


def live_records(memory: Memory) -> list[int]:
    """The addresses of the blocks in force, oldest first."""
    hooks = memory[Array.HOOKS]
    points = hooks[0::3]
    records = hooks[2::3]
    return sorted(record for point, record in zip(points, records, strict=True) if point == 0)


class LastingReader:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._wordings: dict[tuple[t.Lasting, bool], Wording] = {}

    def in_force(self, memory: Memory) -> tuple[Lasting, ...]:
        table = memory[Array.TABLE]
        told = [record for record in live_records(memory) if not table[record + m.ALIVE] & m.UNTOLD]
        return tuple(self._stored(table, record) for record in told)

    def is_seen(self, table: list[int], record: int, seat: int) -> bool:
        """As `views.sees_effect`, but straight from memory: a guess must not pay for a whole state."""
        return self._site(table[record + m.BLOCK]).block not in self._secret and self.knows_source(table, record, seat)

    def knows_source(self, table: list[int], record: int, seat: int) -> bool:
        known = self._known(table[record + m.ALIVE])
        source = table[record + m.SOURCE]
        if source > 0 and table[source + m.ID]:
            known |= table[source + m.KNOWN]
        return bool(known >> seat & 1)

    def effect(self, block: int, alive: int, source: int, words: Sequence[int]) -> Lasting:
        """From a raw event, whose words for what the block keeps are those of `announce_block` in the runtime."""
        reader = self._reader
        site = self._site(block)
        thing = reader.program.kinds["Thing"]
        stream = iter(words)
        kept: dict[str, Kept] = {SOURCE: reader.value(source, thing)}
        for local in site.block.captures:
            kept[_name(local)] = self._kept(stream, local.type)
        if site.block.leaves:
            kept[_LEAVING] = self._kept(stream, thing)
        return Lasting(
            block=self._numbers[site.block],
            name=reader.name(alive >> m.SOURCE_FACE_SHIFT),
            kept=Frozen(kept),
            wording=self._wording(site, armed=bool(kept.get(_ARMED))),
            known=self._known(alive),
            secret=site.block in self._secret,
        )

    def _kept(self, stream: Iterator[int], type_: Type) -> Kept:
        word = next(stream)
        zone = next(stream)
        match type_:
            case ZoneOf():
                return self._reader.place(word, zone) if word else None
            case ListOf(item_type):
                return tuple(self._reader.value(item, item_type) for item in islice(stream, word))
        return self._reader.value(word, type_)

    def _stored(self, table: list[int], record: int) -> Lasting:
        block = table[record + m.BLOCK]
        source = self._reader.reference(table, table[record + m.SOURCE])
        words = list(self._as_announced(table, record, self._site(block).block))
        return self.effect(block, table[record + m.ALIVE], source, words)

    def _as_announced(self, table: list[int], record: int, block: t.Lasting) -> Iterator[int]:
        """The words that `announce_block` in the runtime would emit."""
        reader = self._reader
        types = [*(local.type for local in block.captures), reader.program.kinds["Thing"]]
        for slot, type_ in enumerate(types, record + m.CAPTURES):
            word = table[slot]
            if isinstance(type_, ZoneOf):
                yield table[table[word + m.HOLDER] + m.ID]
                yield reader.data[table[word + m.FIELD] + m.FIELD_NUMBER]
            elif isinstance(type_, ListOf):
                yield from (table[word], 0)
                yield from (self._told(table, item, type_.item) for item in table[word + 1 : word + 1 + table[word]])
            else:
                yield from (self._told(table, _without_tag(word), type_), 0)

    def _told(self, table: list[int], word: int, type_: Type) -> int:
        return self._reader.reference(table, word) if isinstance(type_, Kind) else word

    def _site(self, block: int) -> LastingSite:
        return self._reader.catalog.lasting[block]

    def _known(self, alive: int) -> int:
        return alive >> m.KNOWN_SHIFT & self._reader.data[m.EVERYONE]

    @cached_property
    def _numbers(self) -> dict[t.Lasting, int]:
        """A block that was lowered twice has two addresses, and still one number."""
        blocks = dict.fromkeys(site.block for site in self._reader.catalog.lasting.values())
        return {block: number for number, block in enumerate(blocks)}

    @cached_property
    def _secret(self) -> frozenset[t.Lasting]:
        secrets = secrets_of(self._reader.program)
        return secret_blocks(self._reader.program) | secrets.keeping_secrets | secrets.begun_in_secret

    def _wording(self, site: LastingSite, *, armed: bool) -> Wording:
        if (site.block, armed) not in self._wordings:
            self._wordings[site.block, armed] = self._worded(site, armed=armed)
        return self._wordings[site.block, armed]

    def _worded(self, site: LastingSite, *, armed: bool) -> Wording:
        from rulebender.dsl.wording import lasting_text  # large, and not needed to play

        block = site.block
        blanks = [*map(_name, block.captures), _LEAVING]
        marks = [f"\x01{index}\x02" for index in range(len(blanks))]
        names = dict(zip(block.captures, marks, strict=False))
        reader = self._reader
        text = lasting_text(block, site.routine, reader.program, reader.settings, names, armed=armed, watched=marks[-1])
        wording: list[str | Blank] = []
        for piece in filter(None, _MARK.split(reader.icon_marks.in_words(text or ""))):
            wording.append(Blank(blanks[marks.index(piece)]) if piece in marks else piece)
        return tuple(wording)


def _without_tag(word: int) -> int:
    """As `untagged` in runtime/notes.py."""
    if word < m.TAGS:
        return (m.TAGS - word & 0xFFFFFFFF) - m.TAG_BIAS
    return word


def _name(local: Local) -> str:
    """The checker gives no name to the local that says whether "the next turn" has started."""
    return local.name or _ARMED
