"""A game as a PettingZoo environment, in which agents take turns.

Training takes millions of steps, so the environment drives a `Stepper`, which changes in place and makes no events.
Beside it, only the seed and the answers are kept. When somebody wants the log, a save or the reason for a failure,
`GameEnv.game` plays those again as an ordinary `Game`.

interpreter/encoding/ says what the actions and the features mean. An option that has no action of its own is offered
under one of a few spare actions. If there are more such options than that, one further action turns their page, and
is not a move in the game.
"""

from __future__ import annotations

import operator
import random
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from rulebender.dsl import limits
from rulebender.dsl.source import printable
from rulebender.interpreter.decisions import Option
from rulebender.interpreter.errors import IllegalAnswer
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.events import Event
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.stepping import SPARE, Encoding, StepFailed, Stepper

_SEEDS = 1_000_000_000
# Stands in an offer, in place of an option, for the action that turns the page.
_TURN_THE_PAGE = -1


class GameEnv(AECEnv):  # type: ignore[misc]
    """Agent `player_0` has the first seat. The only rewards are the game's payoffs, at its end."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "rulebender_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, rules: Rules, render_mode: str | None, max_decisions: int, numbers: range, alike: int, depth: int
    ) -> None:
        super().__init__()
        rules.need_game()
        self.rules = rules
        self.render_mode = render_mode
        self.max_decisions = max_decisions
        self._numbers = numbers
        self._alike = alike
        self._depth = depth
        self.possible_agents = [f"player_{seat}" for seat in range(rules.seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(self._encoding.action_count) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self._chance = random.Random()
        self._stepper: Stepper | None = None

    def __getstate__(self) -> dict[str, Any]:
        """What is worked out from the rules is left behind, and made again."""
        return {name: value for name, value in self.__dict__.items() if name != "_encoding"}

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding(self.rules, self._numbers, self._alike, self._depth)

    def _observation_space(self) -> spaces.Dict:
        table = spaces.Box(-limits.NUMBER, limits.NUMBER, (len(self.features),), np.float32)
        mask = spaces.Box(0, 1, (self._encoding.action_count,), np.int8)
        return spaces.Dict({"observation": table, "action_mask": mask})

    # ------------------------------------------------------------ PettingZoo's interface

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the game that it gives everywhere in Rulebender, and settles the seeds of those that follow."""
        if seed is None:
            self._seed = self._chance.randrange(_SEEDS)
        else:
            self._seed = operator.index(seed)
            self._chance.seed(self._seed)
        self._stepper = Stepper(self.rules.table(self._seed))
        self._answers: list[int] = []
        self._events_printed = 0
        self._replayed: Game | None = None
        self._answers_replayed = 0
        self._reset_agents()
        self._play(None)

    def _reset_agents(self) -> None:
        """PettingZoo reads these attributes by their names."""
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def step(self, action: int | None) -> None:
        """Raises `IllegalAnswer`, and changes nothing, if the mask rules the action out."""
        self._need_reset()
        if self._asked is None:
            if not self.agents:
                raise IllegalAnswer("the game is over: call reset()")
            self._was_dead_step(action)
            return
        option = None if action is None else self._offer.get(operator.index(action))
        if option is None:
            legal = sorted(self._offer)
            raise IllegalAnswer(f"{self.agent_selection} cannot take action {action}; it can take {legal}")
        if option == _TURN_THE_PAGE:
            self._turn_to(self._page + 1)
            return
        self._answers.append(option)
        self._play(option)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        stepper = self._need_reset()
        seat = self._seats[agent]
        mask = bytearray(self._encoding.action_count)
        if seat == self._asked:
            for action in self._offer:
                mask[action] = 1
        observation = self._encoding.observe(stepper, seat, self._asked)
        return {"observation": observation, "action_mask": np.frombuffer(mask, np.int8)}

    def render(self) -> str | None:
        """The referee's log: all of it as a text, or for "human", printed as it grows."""
        if self.render_mode is None:
            return None
        events = self.game.events
        if self.render_mode == "ansi":
            return _log_text(events, since=0)
        if news := _log_text(events, since=self._events_printed):
            print(news)
        self._events_printed = len(events)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""

    # ------------------------------------------------------------ beyond it

    @property
    def features(self) -> list[str]:
        """A name for each number in an observation."""
        return self._encoding.feature_names

    def describe(self, action: int) -> str:
        """What an action always means."""
        return self._encoding.describe(action)

    @property
    def game(self) -> Game:
        """The referee's game as it stands, to save, to narrate or to ask a bot about."""
        self._need_reset()
        game = self._replayed or self.rules.start(self._seed)
        for answer in self._answers[self._answers_replayed :]:
            game = game.choose(answer)
        self._replayed = game
        self._answers_replayed = len(self._answers)
        return game

    def action_for(self, option: int | Option) -> int:
        """The action that takes an option of `game.decision`, or that turns the page towards it."""
        decision = self.game.decision
        if self._asked is None or not decision:
            raise IllegalAnswer("the game is over")
        wanted = decision.options[option.index if isinstance(option, Option) else option]
        actions = {index: action for action, index in self._offer.items() if index != _TURN_THE_PAGE}
        if wanted.index in actions:
            return actions[wanted.index]
        if wanted.index not in self._strays:
            # It shares its action with an earlier option that comes to the same thing.
            for index, action in actions.items():
                if decision.options[index].likeness == wanted.likeness:
                    return action
        return self._encoding.next_page

    # ------------------------------------------------------------ running the engine

    def _need_reset(self) -> Stepper:
        if not self._stepper:
            raise RuntimeError("call reset() first")
        return self._stepper

    def _play(self, option: int | None) -> None:
        """With no option, the game starts."""
        stepper = self._need_reset()
        try:
            if option is None:
                stepper.start()
            else:
                stepper.answer(option)
        except StepFailed:
            self._raise_game_error()
            raise
        if stepper.seat is not None and stepper.decisions < self.max_decisions:
            self._asked: int | None = stepper.seat
            self.agent_selection = self.possible_agents[stepper.seat]
            self._named, self._strays = self._encoding.offer(stepper)
            self._turn_to(0)
        else:
            self._finish()

    def _raise_game_error(self) -> None:
        """The replayed game fails in the same place, with the script's line and the way to see it again."""
        try:
            _ = self.game
        finally:
            self._stepper = None

    def _turn_to(self, page: int) -> None:
        """Makes the offer: for each legal action, the option that it takes. After the last page comes the first."""
        self._page = page if page * SPARE < len(self._strays) else 0
        if not self._strays:
            self._offer = self._named
            return
        start = self._page * SPARE
        spare_actions = dict(enumerate(self._strays[start : start + SPARE], self._encoding.first_spare))
        self._offer = self._named | spare_actions
        if len(self._strays) > SPARE:
            self._offer[self._encoding.next_page] = _TURN_THE_PAGE

    def _finish(self) -> None:
        """A game that its rules call off, or that reaches `max_decisions`, is truncated and pays nothing."""
        result = self._need_reset().result
        self._asked = None
        for seat, agent in enumerate(self.agents):
            self.infos[agent] = {"ending": result.ending} if result else {}
            if result and result.finished:
                self.terminations[agent] = True
                self.rewards[agent] = result.payoffs[seat]
                self._cumulative_rewards[agent] = result.payoffs[seat]
            else:
                self.truncations[agent] = True


def _log_text(events: Sequence[Event], since: int) -> str:
    lines = ["  " * line.depth + line.text for line in narrate(events) if line.event >= since]
    return printable("\n".join(lines))
