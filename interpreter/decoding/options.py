"""Reads the options of a waiting game from the engine's memory: their words, their keys, and which are alike."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from rulebender.dsl.program import Field, Kind, SeenBy, Type
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.lasting import live_records
from rulebender.interpreter.decoding.reader import Reader, items_at, owner_seat
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.history.state import unknown
from rulebender.interpreter.history.words import Mention, Word, Words, say, words_for
from rulebender.interpreter.lowering.catalog import Branch
from rulebender.interpreter.lowering.menu_changes import TRAILING_WORDS
from rulebender.interpreter.runtime import memory_map as m

KeyPart = str | int | None
Key = tuple[KeyPart, ...]

# One of these is made at every decision, and a plain number indexes a list faster than an enum's member does.
_REGISTERS = int(Array.REGISTERS)
_TABLE = int(Array.TABLE)
_OPTIONS = int(Array.OPTIONS)


class OptionReader:
    """Options go by their index. `seat` is that of the player who is asked, or None for chance.

    If the memory may lack its labels, `labelled_memory` gives it with them.
    """

    def __init__(self, reader: Reader, memory: Memory, labelled_memory: Callable[[], Memory] | None = None) -> None:
        registers = memory[_REGISTERS]
        self._reader = reader
        self._memory = memory
        self._labelled_memory = labelled_memory or (lambda: memory)
        self._table = memory[_TABLE]
        self._records = memory[_OPTIONS]
        self._width = registers[m.WIDTH]
        self.seat = None if registers[m.ASKED] == m.CHANCE else registers[m.ASKED]
        self.indexes = range(len(self._records) // self._width)

    # ------------------------------------------------------------ what an option is about

    def ids(self, index: int) -> tuple[int, ...]:
        return tuple(self._table[thing + m.ID] for thing in self._things(index) if thing > 0)

    def known_faces(self, index: int) -> tuple[int, ...]:
        known = filter(self._is_known, self._things(index))
        return tuple(self._reader.face_number(self._table, thing) for thing in known)

    @property
    def is_quiet(self) -> bool:
        """The refusal of a `may quietly choose` is its last option."""
        last_branch = self._records[len(self._records) - self._width + m.BRANCH]
        return last_branch in self._reader.catalog.quiet_refusals.values()

    def _branch(self, index: int) -> Branch:
        number = self._records[index * self._width + m.BRANCH] >> m.BRANCH_SHIFT
        return self._reader.catalog.branches[number]

    def _arguments(self, index: int) -> list[tuple[int, Type]]:
        start = index * self._width + m.ARGUMENTS
        types = self._branch(index).arguments
        return [(self._records[at], type_) for at, type_ in enumerate(types, start)]

    def _things(self, index: int) -> list[int]:
        return [word for word, type_ in self._arguments(index) if word and isinstance(type_, Kind)]

    def _is_known(self, thing: int) -> bool:
        if thing < 0 or self.seat is None:
            return True
        return bool(self._table[thing + m.KNOWN] >> self.seat & 1)

    # ------------------------------------------------------------ words

    def prompt(self) -> Words:
        return self._text(0)

    def words(self, index: int) -> Words:
        return self._text(index + 1)

    def _text(self, number: int) -> Words:
        return self._reader.words(self._stream(number))

    def _stream(self, number: int) -> Iterator[int]:
        memory = self._labelled_memory()
        words = memory[Array.WORDS]
        start = memory[Array.LABELS][number]
        return map(words.__getitem__, range(start, len(words)))

    @cached_property
    def labels(self) -> list[str]:
        """Options that read the same, and differ, are numbered from the second on."""
        if len(set(self._texts)) == len(self._texts):
            return self._texts
        return self._numbered(self._with_details())

    @cached_property
    def short_labels(self) -> list[str]:
        """With hooks told apart by number alone. An answer may be given in these words too."""
        return self._numbered(self._texts)

    def _numbered(self, texts: list[str]) -> list[str]:
        labels: list[str] = []
        used: Counter[str] = Counter()
        for index, text in enumerate(texts):
            if self.twins[index] < index:
                labels.append(labels[self.twins[index]])
                continue
            used[text] += 1
            labels.append(text if used[text] == 1 else f"{text} ({used[text]})")
        return labels

    def _with_details(self) -> list[str]:
        """Hooks that read the same also say what their effects were given, or else what they do."""
        prompt = next(self._stream(0))
        texts = self._texts
        if prompt == m.TRIGGER_PROMPT:
            texts = _told_apart(texts, self._occasion)
        if prompt in (m.TRIGGER_PROMPT, m.REPLACEMENT_PROMPT):
            texts = _told_apart(texts, self._deed)
        return texts

    def _after_label(self, index: int) -> Iterator[int]:
        """For a hook, its number, and then for a trigger, a text of its arguments."""
        stream = self._stream(index + 1)
        self._reader.words(stream)
        return stream

    def _is_of_an_unknown_hook(self, index: int) -> bool:
        """Whatever the label said of such a hook would tell what its card is."""
        return next(self._stream(index + 1)) == m.HOOK_TEXT and not all(map(self._is_known, self._things(index)))

    def _occasion(self, index: int) -> str:
        if self._is_of_an_unknown_hook(index):
            return ""
        stream = self._after_label(index)
        next(stream)
        return say(words_for(self._reader.words(stream), self.seat))

    def _deed(self, index: int) -> str:
        from rulebender.dsl.wording import deed_text  # large, and not needed to play

        if self._is_of_an_unknown_hook(index):
            return ""
        reader = self._reader
        hook = reader.catalog.hooks.at(next(self._after_label(index)))
        return reader.icon_marks.in_words(deed_text(hook, reader.program, reader.settings))

    @cached_property
    def _texts(self) -> list[str]:
        texts = []
        for index in self.indexes:
            seen = tuple([word if isinstance(word, str) else self._as_seen(word, index) for word in self.words(index)])
            texts.append(say(seen[:1] if self._is_of_an_unknown_hook(index) else seen))
        return texts

    def _as_seen(self, word: Word | tuple[Word, ...], index: int) -> Word | tuple[Word, ...]:
        """A face-down thing that is on offer is told from the others by where it lies."""
        (seen,) = words_for((word,), self.seat)
        if isinstance(word, Mention) and seen != word:
            for thing in self._things(index):
                if thing > 0 and self._table[thing + m.ID] == word.id:
                    _article, noun = unknown(word.kind).split()
                    return f"face-down {noun} {self._position(thing)}"
        return seen

    def _position(self, thing: int) -> int:
        position = 0
        while thing:
            position += 1
            thing = self._table[thing + m.PREVIOUS]
        return position

    # ------------------------------------------------------------ keys

    @cached_property
    def keys(self) -> list[Key]:
        keys: list[Key] = []
        used: Counter[Key] = Counter()
        for index in self.indexes:
            stem: Key = (self._branch(index).name,)
            for word, type_ in self._arguments(index):
                stem += self._key_parts(word, type_)
            keys.append((*stem, used[stem]))
            used[stem] += 1
        return keys

    def _key_parts(self, word: int, type_: Type) -> Key:
        if not (word and isinstance(type_, Kind)):
            value = self._reader.value(word, type_)
            return (value if isinstance(value, int | str) else None,)
        name = None
        if self._is_known(word):
            name = self._reader.name(self._reader.face_number(self._table, word))
        return name, owner_seat(self._table, word) if word > 0 else None

    # ------------------------------------------------------------ options that come to the same thing

    @cached_property
    def twins(self) -> list[int]:
        """For each option, the first that comes to the same thing. Chance has no twins, or its odds would change."""
        if self.seat is None:
            return list(self.indexes)
        twins = []
        first: dict[Hashable, int] = {}
        times = Counter(self._texts)
        for index, text in enumerate(self._texts):
            if times[text] == 1:
                twins.append(index)
            else:
                twins.append(first.setdefault((text, self.likeness(index)), index))
        return twins

    def likeness(self, index: int) -> Hashable:
        parts: list[Hashable] = [self._branch(index).name]
        for word, type_ in self._arguments(index):
            if isinstance(type_, Kind) and self._may_have_a_twin(word):
                parts.append(self._all_about(word))
            else:
                parts.append(word)
        return (*parts, self._added_by(index))

    def _added_by(self, index: int) -> int:
        """The lasting block, player or cell whose `offer` an option is, or 0. A card is among its arguments."""
        has_room = self._width - m.ARGUMENTS - len(self._branch(index).arguments) >= TRAILING_WORDS
        end = (index + 1) * self._width
        hook, this = self._records[end - TRAILING_WORDS : end]
        if not has_room or not hook:
            return 0
        is_a_card = not self._reader.data[hook + m.LASTING] and (this < 0 or self._table[this + m.ZONE])
        return 0 if is_a_card else this

    def _may_have_a_twin(self, thing: int) -> bool:
        table = self._table
        if thing <= 0 or not table[thing + m.ZONE] or not self._is_known(thing) or thing in self._singled_out:
            return False
        zone = self._field_of(table[table[thing + m.ZONE] + m.FIELD])
        if zone.ordered or zone.seen_by is SeenBy.NOBODY or self._reader.lies_unseen(table, thing):
            return False
        if any(self._has_unseen_values(thing, field) for field in self._fields(thing, m.VARS)):
            return False
        return not any(self._words_in(thing, m.ZONES))

    def _has_unseen_values(self, thing: int, description: int) -> bool:
        """Whether it is a value that the seat cannot see. To compare it would be to tell."""
        data = self._reader.data
        if data[description + m.SEEN_BY] in (m.ITS_TEAM, m.THE_OTHERS):
            return True
        if data[description + m.SEEN_BY] == m.ITS_OWNER:
            return owner_seat(self._table, thing) != self.seat
        return data[description + m.SEEN_BY] not in (m.ALL, m.ONE_SEAT + (self.seat or 0))

    def _field_of(self, description: int) -> Field:
        number = self._reader.data[description + m.FIELD_NUMBER]
        return self._reader.catalog.fields.at(number & m.FIELD_MASK)

    def _all_about(self, thing: int) -> Hashable:
        table = self._table
        held = [tuple(self._held(thing, field)) for field in self._fields(thing, m.VARS)]
        heard = [fact for fact in self._reader.facts.facts_of(table, thing) if fact.seat in (None, self.seat)]
        return table[thing + m.FACE], table[thing + m.ZONE], table[thing + m.OWNER], *held, *heard

    def _held(self, thing: int, field: int) -> list[int]:
        """The word of a `var`, or the items of its list."""
        data = self._reader.data
        word = self._table[thing + data[field + m.SLOT]]
        return items_at(self._table, word) if data[field + m.IS_LIST] else [word]

    def _fields(self, thing: int, which: int) -> list[int]:
        """`which` is VARS or ZONES."""
        face = self._table[thing + m.FACE]
        return self._reader.listed(self._reader.data[face + which])

    def _words_in(self, thing: int, which: int) -> list[int]:
        data = self._reader.data
        return [self._table[thing + data[field + m.SLOT]] for field in self._fields(thing, which)]

    @cached_property
    def _singled_out(self) -> set[int]:
        """The things that a field or a lasting block points at, or has in a list."""
        table = self._table
        data = self._reader.data
        found: set[int] = set()
        for thing in self._reader.addresses(table):
            for field in self._reader.pointer_fields(table[thing + m.FACE]):
                found.update(self._held(thing, field))
        for record in live_records(self._memory):
            slots = self._reader.listed(data[table[record + m.BLOCK] + m.MENTIONS])
            found.update(table[record + slot] for slot in slots)
            sorts = self._reader.listed(data[table[record + m.BLOCK] + m.KEEPS])
            for cell, sort in enumerate(sorts, record + m.CAPTURES):
                if sort == m.THING_LIST:
                    found.update(items_at(table, table[cell]))
        return found


def _told_apart(texts: list[str], detail_of: Callable[[int], str]) -> list[str]:
    """Adds its detail to each text that another has too, unless theirs are all the same."""
    times = Counter(texts)
    details = [detail_of(index) if times[text] > 1 else "" for index, text in enumerate(texts)]
    pairs = list(zip(texts, details, strict=True))
    sorts = Counter(text for text, _ in set(pairs))
    return [f"{text} ({detail})" if detail and sorts[text] > 1 else text for text, detail in pairs]
