"""What the players do with each card, from watching some games in full."""

import re
from collections import Counter
from collections.abc import Iterator

from attrs import define, field

from rulebender.dsl.program import Design
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.workbench.bots import play_game
from rulebender.workbench.lab.arms import Arm

Held = tuple[int | None, str]  # a card's owner or chooser, and its name


@define
class Usage:
    """`seen` counts the games in which something happened to a card: "drawn", "ran", or being offered or taken.

    An option that is only the card's name ("named") may be a discard or a target. So if the game offers cards in
    words of its own ("worded"), such as "Play {card}", only those options count as playing one.
    """

    arm: Arm
    games: int = 0
    seen: Counter[tuple[str, Held]] = field(factory=Counter)
    branches: dict[str, bool] = field(factory=dict)

    def watch(self, seed: int) -> None:
        try:
            game = play_game(self.arm.rules, self.arm.players, seed)
        except GameError:
            return
        self.games += 1
        self.seen.update({*self._events(game), *self._choices(seed, game.answers)})

    def share(self, what: str, card: Held) -> float:
        if what in ("offered", "taken"):
            worded = any(self.seen["worded offered", other] for other in self.drawn())
            what = f"{'worded' if worded else 'named'} {what}"
        return self.seen[what, card] / max(1, self.games)

    def drawn(self) -> list[Held]:
        return [card for what, card in self.seen if what == "drawn"]

    def never_ran(self, card: Design) -> bool:
        """Whether it has a script that acts, which left no trace. A modifier never leaves one, and is not judged."""
        kind = card.kind
        acts = bool(kind.card and (kind.implementations or any(hook.timing != "modify" for hook in kind.hooks)))
        return acts and not self.seen["ran", (None, card.name)]

    def _events(self, game: Game) -> Iterator[tuple[str, Held]]:
        kinds = self.arm.rules.program.all_kinds()
        hidden = {name for kind in kinds for name, found in kind.fields.items() if found.seen_by == "nobody"}
        cards: dict[int, Held] = {}
        for event in game.events:
            match event:
                case e.Created(thing=thing):
                    cards[thing.id] = thing.owner, thing.name
                case e.Shuffled(order=order, first_id=first):
                    cards |= {first + at: cards[old] for at, old in enumerate(order)}
                case e.Moved() if event.origin.zone in hidden and event.place.zone not in hidden:
                    yield "drawn", cards[event.thing]
                case e.Fired(source=source) if source.name:
                    yield "ran", (None, source.name)
            for cause in event.cause.chain() if event.cause else ():
                if cause.source and cause.source.name:
                    yield "ran", (None, cause.source.name)

    def _choices(self, seed: int, answers: tuple[int, ...]) -> Iterator[tuple[str, Held]]:
        game = self.arm.rules.start(seed)
        for answer in answers:
            assert game.decision
            for option in game.decision.options:
                branch = str(option.key[0])
                self.branches[branch] = self.branches.get(branch, False) or option.index == answer
                for name in map(game.rules.face_name, option.faces[:1]):
                    how = "named" if re.sub(r" \(\d+\)$", "", option.label) == name else "worded"
                    yield f"{how} offered", (game.decision.player, name)
                    if option.index == answer:
                        yield f"{how} taken", (game.decision.player, name)
            game = game.choose(answer)
