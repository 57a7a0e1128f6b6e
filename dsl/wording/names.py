"""The words that a game has for its kinds and fields."""

from __future__ import annotations

import re

from attrs import define, field, frozen

from rulebender.dsl.program import INT, Design, Enum, FieldRole, Kind, ListOf, Program, Type, ZoneOf
from rulebender.dsl.settings import Settings
from rulebender.dsl.source import Span
from rulebender.dsl.wording.english import plural, spaced, uncapital
from rulebender.dsl.wording.ledger import MOVE_IT, Doubt, Ledger
from rulebender.dsl.wording.sentence_parts import Noun
from rulebender.dsl.wording.vocabulary import Vocabulary, vocabulary_of

_OF_ITS_BEARER = re.compile(r"\b(this|its?)\b", re.IGNORECASE)
_COMMON_NOUNS = {"Thing": "card", "Card": "card", "Player": "player", "Cell": "space"}


@frozen
class Reminder:
    """`cue` has the words by which a sentence uses the keyword. It `is_obeyed` if the card tells you to do that."""

    keyword: str
    text: str
    cue: str = ""
    is_obeyed: bool = False
    is_hooked: bool = False  # whether the card only waits for it, or changes it


def headed(keyword: str, reminder: str) -> str:
    """One that opens with its keyword, as "Dumped cards are ..." does, needs no heading."""
    stem = re.escape(keyword.removesuffix("e"))
    opens_with_it = re.match(rf"{stem}e?:|(an? |the )?{stem}\w?(ed|ing)\b", reminder, re.IGNORECASE)
    return reminder if opens_with_it else f"{keyword}: {reminder}"


@define
class Names:
    """`design` is the card that the words are printed on, if they are on one."""

    design: Design | None
    program: Program
    settings: Settings

    ledger: Ledger = field(factory=Ledger)
    # The explanations of the keywords that have been used.
    reminders: list[Reminder] = field(factory=list)
    # The names that have been used and have an icon.
    icons: list[str] = field(factory=list)
    # The fields and members that are the card's own, or that it gives to something.
    conferred: set[str] = field(factory=set)

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.program)

    @property
    def vague(self) -> bool:
        """Whether some words had to stand in for what could not be said, so that a reader may be misled."""
        return bool(self.ledger.doubts)

    def doubt(self, span: Span, why: str, mend: str = "") -> None:
        self.ledger.doubt(Doubt(span, why, mend))

    def awkward(self, span: Span, why: str, mend: str = MOVE_IT) -> None:
        """The words are right, but read like code."""
        self.ledger.doubt(Doubt(span, why, mend, awkward=True))

    def hint(self, name: str, hint: str) -> str:
        """What a `style` says of a name, or else nothing."""
        return str(self.settings.styles.get(name, {}).get(hint, ""))

    def style_label(self, name: str) -> str:
        return self.hint(name, "label")

    def label(self, name: str) -> str:
        """A field's name in words, for a text that uses it."""
        self.remind(name)
        return self.in_words(name)

    def in_words(self, name: str) -> str:
        """A `label` that is other words than the name loses its first capital, unless it has more."""
        label = self.style_label(name)
        if not label:
            return spaced(name)
        is_as_written = label.lower() == spaced(name).lower() or label[1:] != label[1:].lower()
        return label if is_as_written else uncapital(label)

    def remind(self, name: str) -> None:
        """Notes a use of what may be a keyword. A sentence has many names in it, so the reminder says which."""
        if (reminder := self.hint(name, "reminder")) and not self._is_for_another_card(name, reminder):
            keyword = self.in_words(name)
            self.reminders.append(Reminder(keyword, headed(keyword, reminder), cue=keyword))
        if self.settings.styles.get(name, {}).get("icon"):
            self.icons.append(name)

    def _is_for_another_card(self, name: str, reminder: str) -> bool:
        """A card that only asks about another's keyword would seem to be the "this" of its reminder."""
        kinds = [kind for kind in self.program.kinds.values() if kind.parent and not self.is_player(kind)]
        is_a_member = any(name in enum.members for enum in self.program.enums.values())
        is_borne = is_a_member or any(name in kind.fields for kind in kinds)
        is_printed = any(name in kind.fields and kind.fields[name].role is FieldRole.PRINTED for kind in kinds)
        return is_borne and name not in self.conferred and (is_printed or bool(_OF_ITS_BEARER.search(reminder)))

    def plural(self, noun: str) -> str:
        """As the game's hints have it, if they do."""
        start, space, word = noun.rpartition(" ")
        return start + space + (self.hint(word, "plural") or plural(word))

    def called(self, type_: Type, many: bool = False) -> str:
        """The common noun for one of a type, or for several."""
        if isinstance(type_, ListOf | ZoneOf):
            return self.called(type_.item, many)
        if isinstance(type_, Kind | Enum):
            name = type_.name
        elif type_ is INT:
            name = "number"
        else:
            name = "one"
        word = self.style_label(name) or _COMMON_NOUNS.get(name) or spaced(name).replace(" Card", " card")
        if isinstance(type_, Enum) or (name == "Thing" and "Card" in self.program.kinds):
            word = (self.style_label(name) or spaced(name)).lower()
        if not many:
            return word
        styled_plural = self.settings.styles.get(name, {}).get("plural")
        return str(styled_plural or plural(word))

    def that(self, type_: Type) -> Noun:
        """The words for something that has been mentioned: "that card", or "those cards"."""
        if isinstance(type_, ListOf | ZoneOf):
            return Noun(f"those {self.called(type_, many=True)}", plural=True)
        return Noun(f"that {self.called(type_)}")

    def is_player(self, type_: Type) -> bool:
        return type_ is self.program.kinds["Player"]
