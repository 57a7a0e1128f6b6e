"""The script's values as one seat may see them: each is either known for certain, or hidden."""

from rulebender.interpreter.execution.secret_reads import SecretRead, secret_words, try_reading
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import HIDDEN, Thing, Value


class SeenValues:
    def __init__(self, game: Game, seat: int) -> None:
        self._game = game
        self._secrets = secret_words(game._position, game.view(seat), seat)

    def evaluate(self, name: str, *arguments: Thing | Value) -> Value | tuple[Value, ...]:
        """As `Game.evaluate`, but HIDDEN if working it out reads anything that the seat does not know."""
        game = self._game
        if self._secrets:
            routine = game._value_named(name)
            entry = game._position.settled.compiled.entry(routine)
            try:
                try_reading(game._position, self._secrets, entry, game._words_for(routine, arguments))
            except SecretRead:
                return HIDDEN
        return game.evaluate(name, *arguments)
