"""A user's own Python class as a player."""

import importlib.util
import inspect
import sys
import traceback
import zlib
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from rulebender.dsl.diagnostics import RulesError, did_you_mean
from rulebender.dsl.reading.disk import note_input
from rulebender.interpreter.decisions import Option
from rulebender.interpreter.errors import IllegalAnswer
from rulebender.interpreter.game import Game
from rulebender.interpreter.search import seed_for_decision


class CustomPlayer:
    """The class is shown a world guessed from its seat's view, never the true game, so that it cannot cheat."""

    def __init__(self, file: str, name: str, seed: int) -> None:
        self._path, self._title, self._seed = Path(file).expanduser().resolve(), f"{file}:{name}", seed
        if not self._path.is_file():
            raise RulesError(f"the player `{self._title}` cannot be loaded: there is no file {file}")
        note_input(self._path)
        try:
            module = _module(self._path, self._path.stat().st_mtime_ns)
        except Exception as error:
            raise self._fault(error) from error
        classes = {key: found for key, found in vars(module).items() if isinstance(found, type)}
        if name not in classes:
            raise RulesError(f"{file} has no class named `{name}`; {did_you_mean(name, classes)}".rstrip("; "))
        if not callable(getattr(classes[name], "choose", None)):
            raise RulesError(f"the player `{self._title}` needs a method `choose(self, game)`")
        try:
            seeded = "seed" in inspect.signature(classes[name]).parameters
            self._player = classes[name](seed=seed) if seeded else classes[name]()
        except Exception as error:
            raise self._fault(error) from error

    def choose(self, game: Game) -> int:
        if not game.decision or game.decision.player is None:
            return game.random_option()
        world = game.guess(game.decision.player, seed_for_decision(self._seed, game))
        if not world.decision:
            return game.random_option(self._seed)
        try:
            answer = self._player.choose(world)
        except Exception as error:
            raise self._fault(error) from error
        try:
            index = world.decision.index_of(answer)
        except IllegalAnswer as error:
            raise RulesError(f"the player `{self._title}` gave a wrong answer: {error}") from None
        return _same_option(world.decision.options[index], game.decision.options)

    def _fault(self, error: Exception) -> RulesError:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        where = f" at {self._path.name}:{lines[-1]}" if lines else ""
        return RulesError(f"the player `{self._title}` failed{where}: {type(error).__name__}: {error}")


def _same_option(guessed: Option, options: tuple[Option, ...]) -> int:
    """Rules that offer options by what a player cannot see may offer others in a guessed world."""
    key = guessed.key
    return next((option.index for option in options if option.key == key), min(guessed.index, len(options) - 1))


@lru_cache(maxsize=16)
def _module(path: Path, _modified: int) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"rulebender_player_{zlib.crc32(bytes(path)):x}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
