"""A user's own Python class as a player."""

import importlib.util
import inspect
import sys
import traceback
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from rulebender.dsl.diagnostics import RulesError, did_you_mean
from rulebender.dsl.reading.disk import note_input
from rulebender.interpreter.decisions import Option
from rulebender.interpreter.errors import IllegalAnswer
from rulebender.interpreter.game import Game
from rulebender.interpreter.search import seed_for_decision


class CustomPlayer:
    """The class is shown a world guessed from its seat's view, never the true game, so that it cannot cheat."""

    def __init__(self, file: str, name: str, seed: int) -> None:
        self._path = Path(file).expanduser().resolve()
        self._title = f"{file}:{name}"
        self._seed = seed
        player_class = self._load_class(file, name)
        with self._running_users_code():
            takes_a_seed = "seed" in inspect.signature(player_class).parameters
            self._player = player_class(seed=seed) if takes_a_seed else player_class()

    def choose(self, game: Game) -> int:
        if not game.decision or game.decision.player is None:
            return game.random_option()
        world = game.guess(game.decision.player, seed_for_decision(self._seed, game))
        if not world.decision:
            return game.random_option(self._seed)
        with self._running_users_code():
            answer = self._player.choose(world)
        try:
            index = world.decision.index_of(answer)
        except IllegalAnswer as error:
            raise RulesError(f"the player `{self._title}` gave a wrong answer: {error}") from None
        return _same_option(world.decision.options[index], game.decision.options)

    def _load_class(self, file: str, name: str) -> type[Any]:
        if not self._path.is_file():
            raise RulesError(f"the player `{self._title}` cannot be loaded: there is no file {file}")
        note_input(self._path)
        with self._running_users_code():
            module = _module(self._path, self._path.stat().st_mtime_ns)
        classes = {key: found for key, found in vars(module).items() if isinstance(found, type)}
        if name not in classes:
            raise RulesError(f"{file} has no class named `{name}`; {did_you_mean(name, classes)}".rstrip("; "))
        if not callable(getattr(classes[name], "choose", None)):
            raise RulesError(f"the player `{self._title}` needs a method `choose(self, game)`")
        return classes[name]

    @contextmanager
    def _running_users_code(self) -> Iterator[None]:
        """Turns any exception into a `RulesError` that names the last line of the user's file to have run."""
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
            where = f" at {self._path.name}:{lines[-1]}" if lines else ""
            raise RulesError(f"the player `{self._title}` failed{where}: {type(error).__name__}: {error}") from error


def _same_option(guessed: Option, options: Sequence[Option]) -> int:
    """Rules that offer options by what a player cannot see may offer others in a guessed world."""
    key = guessed.key
    for option in options:
        if option.key == key:
            return option.index
    return min(guessed.index, len(options) - 1)


@lru_cache(maxsize=16)
def _module(path: Path, _modified: int) -> ModuleType:
    """The time of the last change is a part of the cache's key, so that an edited file is loaded again."""
    name = f"rulebender_player_{zlib.crc32(bytes(path)):x}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module  # dataclasses and pickle look for it there
    spec.loader.exec_module(module)
    return module
