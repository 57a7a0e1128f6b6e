"""How a result was got: all that is needed to get it again."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, frozen

from rulebender.interpreter.rules import Rules, Setting
from rulebender.version import VERSION
from rulebender.workbench.lab.params import spell_settings
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import CONFIDENCE


@frozen
class Provenance:
    """`params` has every setting, and `changed` those that differ from the scripts. An exact result has no `seed`."""

    game: str
    title: str
    rules_hash: str
    params: Mapping[str, Setting]
    changed: Mapping[str, Setting]
    players: tuple[str, ...]
    seed: int | None = None
    engine: str = "python"
    version: str = VERSION
    confidence: float = CONFIDENCE
    interrupted: bool = False
    resumed_games: int = 0
    remark: str = ""
    can_resume: bool = False
    unfair_guesses: tuple[str, ...] = ()

    @classmethod
    def of_rules(cls, config: Configuration) -> Provenance:
        """For a result that follows from the rules alone, with no sample of games."""
        rules = config.rules
        return cls(
            game=game_name(rules),
            title=rules.title,
            rules_hash=rules.digest,
            params=dict(rules.params),
            changed=dict(rules.changed),
            players=config.players,
        )

    @classmethod
    def of(cls, config: Configuration, seed: int, session: Session, remark: str = "") -> Provenance:
        return evolve(
            cls.of_rules(config),
            seed=seed,
            engine=session.engine,
            interrupted=session.interrupted,
            resumed_games=session.resumed,
            remark=remark,
            can_resume=session.runner.resume,
            unfair_guesses=tuple(session.unfair_guesses),
        )

    def to_dict(self) -> dict[str, Any]:
        """The fields that `--json` prints."""
        fields = asdict(self)
        del fields["can_resume"], fields["unfair_guesses"]
        return fields

    def __str__(self) -> str:
        parts = [
            f"{self.game} (rules {self.rules_hash}) {self.remark}".rstrip(),
            spell_settings(self.changed) or "default params",
            f"players {','.join(self.players)}",
        ]
        if self.seed is not None:
            parts.append(f"seed {self.seed}")
            parts.append(f"{self.confidence:.0%} intervals")
        parts.append(f"Rulebender {self.version}")
        return "; ".join(parts)


def game_name(rules: Rules) -> str:
    """The game as it would be typed in the working folder."""
    path = Path(rules.name)
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd()).as_posix()
    return rules.name
