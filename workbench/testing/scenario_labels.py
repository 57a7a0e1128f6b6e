"""Which option a test means by a label."""

import re

from attrs import frozen

from rulebender.dsl.source import loosely
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.words import Mention, Words

_NUMBERED_COPY = re.compile(r"(?P<label>.*) #(?P<copy>[1-9][0-9]{0,8})")


@frozen
class FilledLabel:
    """A label with its braces filled in. `words` is empty if it has none."""

    text: str
    words: Words = ()

    def option_in(self, game: Game) -> int | None:
        """A thing in braces means that very thing, even if it is face down or another has its name."""
        decision = game.decision
        if not decision:
            return None
        same_words = decision.find(self.words) if self._things() else []
        if not same_words:
            return find_option(decision, self.text)
        return next((index for index in same_words if self._is_about(game, decision.options[index].things)), None)

    def _things(self) -> list[Mention]:
        return [word for word in self.words if isinstance(word, Mention) and word.id]

    def _is_about(self, game: Game, ids: tuple[int, ...]) -> bool:
        """Whether an option that is about the things with these ids has no other in the place of one of the label's."""
        on_table = game.state.things
        for mention in self._things():
            namesakes = [id_ for id_ in ids if on_table[id_].name == mention.name]
            # A shuffle since the label was filled in has given the thing another id.
            if namesakes and mention.id in on_table and mention.id not in namesakes:
                return False
        return True


def find_option(decision: Decision, label: str) -> int | None:
    """The option that `answer` takes for this label.

    That is the first with the very label, or else with one that is loosely the same. Failing both, "Pass #2" is the
    second option that is labelled "Pass".
    """
    for option in decision.options:
        if option.is_called(label):
            return option.index
    for option in decision.options:
        if loosely(option.label) == loosely(label):
            return option.index
    numbered = _NUMBERED_COPY.fullmatch(label)
    if not numbered:
        return None
    copies = [option for option in decision.options if option.label == numbered["label"]]
    copy = int(numbered["copy"])
    return copies[copy - 1].index if copy <= len(copies) else None
