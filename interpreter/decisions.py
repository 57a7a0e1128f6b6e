"""The question that a game is waiting on. Its words are worked out only when somebody reads them."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from operator import index as whole_number
from typing import SupportsIndex

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.interpreter.decoding.options import Key as Key, OptionReader
from rulebender.interpreter.errors import IllegalAnswer
from rulebender.interpreter.execution.steps import Step
from rulebender.interpreter.history.words import Words, say, words_for
from rulebender.interpreter.runtime import memory_map as m


class _Question:
    """What a decision and its options share. Many are answered without being read."""

    __slots__ = ("_reader", "_step")

    def __init__(self, step: Step) -> None:
        self._step = step
        self._reader: OptionReader | None = None

    @property
    def reader(self) -> OptionReader:
        if self._reader is None:
            step = self._step
            self._reader = OptionReader(step.settled.reader, step.memory(), step.labelled_memory)
        return self._reader


class Option:
    """One answer. All that it shows is what the asked player may know."""

    __slots__ = ("_question", "index")

    def __init__(self, question: _Question, index: int) -> None:
        self._question = question
        self.index = index

    @property
    def label(self) -> str:
        """Two options have the same label only if it makes no difference which is taken."""
        return self._question.reader.labels[self.index]

    def is_called(self, label: str) -> bool:
        """Whether an answer in these words means it. A hook may be called by its number instead of its details."""
        return label in (self.label, self._question.reader.short_labels[self.index])

    @property
    def key(self) -> Key:
        """A name that is the same from game to game, and unique in its decision.

        It has the option's name in the script, then its arguments, of which a thing gives its name and its owner's
        seat. Last comes the number of earlier options that have all that in common with it.
        """
        return self._question.reader.keys[self.index]

    @property
    def things(self) -> tuple[int, ...]:
        """The ids of the things that it is about."""
        return self._question.reader.ids(self.index)

    @property
    def faces(self) -> tuple[int, ...]:
        """The numbers of the faces, of things and of designs, that it is about and that the player knows."""
        return self._question.reader.known_faces(self.index)

    @property
    def same_as(self) -> int:
        """The first option that comes to the same thing as this one, which may be itself."""
        return self._question.reader.twins[self.index]

    @property
    def likeness(self) -> Hashable:
        """Equal for options of this decision that come to the same thing. It needs no labels."""
        return self._question.reader.likeness(self.index)

    def __repr__(self) -> str:
        return f"Option({self.label!r})"


class Decision:
    """`player` is a seat from 0, or None for chance, whose options are equally likely."""

    __slots__ = ("_question", "options", "player")

    def __init__(self, step: Step) -> None:
        self._question = question = _Question(step)
        self.player = None if step.asked == m.CHANCE else step.asked
        self.options = tuple([Option(question, index) for index in range(step.option_count)])

    @property
    def prompt(self) -> str:
        return say(words_for(self._question.reader.prompt(), self.player))

    @property
    def distinct(self) -> tuple[Option, ...]:
        """The options worth putting to a person."""
        return tuple(option for option in self.options if option.same_as == option.index)

    @property
    def is_quiet(self) -> bool:
        """Whether the others must not be able to tell if the player had a real choice, even by how long it takes."""
        return self._question.reader.is_quiet

    def find(self, words: Words) -> list[int]:
        """The options that a `Chose` event with these words may have taken. Those about the very same things lead."""
        said = [self._question.reader.words(option.index) for option in self.options]
        alike = [index for index, mine in enumerate(said) if say(mine) == say(words)]
        return sorted(alike, key=lambda index: said[index] != words)

    def index_of(self, answer: object) -> int:
        """The index of an option that is given as itself, its label or its index. Raises `IllegalAnswer`."""
        index = answer if type(answer) is int else _index_of(answer, self.options)
        if not 0 <= index < len(self.options):
            raise IllegalAnswer(f"there is no option {index}: they run from 0 to {len(self.options) - 1}")
        return index

    def __repr__(self) -> str:
        return f"Decision(player={self.player}, prompt={self.prompt!r}, options={list(self.options)})"


def _index_of(answer: object, options: Sequence[Option]) -> int:
    if isinstance(answer, Option):
        if answer not in options:
            raise IllegalAnswer(f"{answer.label!r} is an option of another decision")
        return answer.index
    if isinstance(answer, str):
        labels = [option.label for option in options]
        called = [option.index for option in options if option.is_called(answer)]
        if not called:
            offered = either(map(repr, dict.fromkeys(labels)), "and")
            hint = did_you_mean(answer, labels) or f"the options are {offered}"
            raise IllegalAnswer(f"there is no option {answer!r}; {hint}")
        return labels.index(answer) if answer in labels else called[0]
    if isinstance(answer, SupportsIndex):
        with suppress(TypeError):  # a NumPy array has the method, and refuses
            return whole_number(answer)
    raise IllegalAnswer(f"an answer is an option, its index or its label, not {answer!r}")
