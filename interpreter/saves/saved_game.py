"""A saved game that has been read, and playing it again."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from attrs import evolve, field, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Deck
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.reading.files import Files
from rulebender.dsl.settings import OLD_TIMING
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules, Setting, load_files
from rulebender.interpreter.saves.carried_scripts import first_release, over_earlier_games
from rulebender.interpreter.saves.differences import first_difference
from rulebender.interpreter.timeline import Timeline, choices_in

VERSION = 2


class RulesChanged(RulesError):
    """A saved game does not come out the same under some rules."""

    def __init__(self, difference: str) -> None:
        super().__init__(f"the rules have changed since this game was saved: {difference}")
        self.difference = difference

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return RulesChanged, (self.difference,)


@frozen
class SavedGame:
    """The referee's copy. `game` is a bundled name, or the entry file's name. Version 1 carries no `scripts`."""

    game: str
    digest: str
    params: Mapping[str, Setting]
    seed: int
    manual_chance: bool
    events: tuple[e.Event, ...]
    notes: Mapping[str, Any]
    version: int = VERSION
    scripts: Files | None = field(default=None, eq=False, repr=False)

    @classmethod
    def of(cls, game: Game, notes: Mapping[str, Any] | None = None) -> SavedGame:
        if game.seed is None:
            raise ValueError("a guessed world has no seed, so it cannot be saved")
        rules = game.rules
        return cls(
            game=_name(rules),
            digest=rules.digest,
            params=rules.params,
            seed=game.seed,
            manual_chance=game.manual_chance,
            events=game.events,
            notes=notes or {},
            scripts=rules.program.files,
        )

    def resume(self, rules: Rules | None = None, *, check: bool = False) -> Game:
        """The game under its own scripts, or under these rules with the saved params.

        Raises `RulesError`, naming the first thing that differs, if the rules give another game. But if that is only
        because a bundled game has changed since, it warns, and goes on with that game as it was.
        """
        if rules is None:
            return self.replay(self.own_rules(), check=check).game
        try:
            return self.replay(rules, check=check).game
        except RulesError:
            earlier = self.over_its_bundled_games(rules)
            if not earlier:
                raise
        message = f"{rules.title} has changed since this game was saved, so it goes on under the rules of that time"
        warnings.warn(message, stacklevel=2)
        return self.replay(earlier, check=check).game

    def own_scripts(self) -> Files | None:
        return self.scripts or first_release(self.game)

    def own_rules(self) -> Rules:
        """The scripts that it was saved under, with its params."""
        files = self.own_scripts()
        if not files:
            raise RulesError(f"this save is too old to carry its scripts: give it the game `{self.game}`")
        return self.settle(load_files(evolve(files, contents=dict(files.contents))))

    def is_named_like(self, rules: Rules) -> bool:
        """A bundled game is the same game in any release."""
        return self.game.partition("@")[0] == _name(rules).partition("@")[0]

    def is_of_bundled(self, rules: Rules) -> bool:
        """Whether they are today's rules of the bundled game that it was saved from."""
        return rules.name in bundled_games() and self.is_named_like(rules) and self.own_scripts() is not None

    def was_saved_under(self, rules: Rules) -> bool:
        """Whether they have the very same scripts."""
        if self.version == 1:
            return self.digest == rules.program.files.digest_without_names()
        return self.digest == rules.digest

    def over_its_bundled_games(self, rules: Rules) -> Rules | None:
        """These rules, but with the bundled games as they were when it was saved, if it fits those."""
        files = rules.program.files
        reads_a_bundled_game = any(entry in files.contents for entry in files.games.values())
        if not reads_a_bundled_game or self.was_saved_under(rules):
            return None
        with suppress(RulesError):
            earlier = self.settle(load_files(over_earlier_games(files, self.scripts)))
            if not self.difference_under(earlier):
                return earlier
        return None

    def settle(self, rules: Rules) -> Rules:
        """These rules with the saved params, and if the game needs it, with the timing of its release."""
        for name, value in self.params.items():
            param = rules.program.params.get(name)
            is_deck = param is not None and isinstance(param.default, Deck)
            # Any other name would be taken for a file, and a save must not make us read one.
            if is_deck and isinstance(value, str) and value not in rules.program.decks:
                raise RulesError(f"the saved game's `{name}` is `{value}`, and there is no deck of that name")
        settled = rules.with_params(self.params)
        if self.version == 1 and self.difference_under(settled):
            # Release 1's triggers did not look back. A game that this would change goes on as it was played.
            as_it_was = settled.with_params({OLD_TIMING: True})
            if not self.difference_under(as_it_was):
                return as_it_was
        return settled

    def follow(self, rules: Rules, *, check: bool = False) -> tuple[Timeline, int]:
        """Its answers under these rules, as they are set, for as long as they are on offer; and how many that was."""
        start = Timeline.start(rules, self.seed, manual_chance=self.manual_chance, check=check)
        return start.follow(choices_in(self.events))

    def difference_under(self, rules: Rules) -> str | None:
        """The first thing that these rules, as they are set, would have done otherwise."""
        return self._difference(*self.follow(rules))

    def replay(self, rules: Rules, *, check: bool = False) -> Timeline:
        """Under these rules and no others. Raises `RulesChanged`, or `GameError` if they fail."""
        line, taken = self.follow(self.settle(rules), check=check)
        if line.failure:
            raise line.failure
        if difference := self._difference(line, taken):
            raise RulesChanged(difference)
        return line

    def _difference(self, line: Timeline, taken: int) -> str | None:
        events = line.game.events
        if self.version == 1:  # which has no events for lasting effects
            events = tuple(event for event in events if not isinstance(event, e.LASTING_EVENTS))
        return first_difference(self.events, events, line, taken)


def _name(rules: Rules) -> str:
    return PurePosixPath(rules.name).name
