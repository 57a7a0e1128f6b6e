"""How the checks on an experiment's players came out, and how that is added to its findings."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from attrs import evolve, field, frozen

from rulebender.dsl.diagnostics import either
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.tables import Shown, Table

_ABOUT_RANDOM_PLAY = (
    "The players chose at random. That shows what can happen, but not what is strong or fair in skilled play."
)


class Subject(StrEnum):
    RANDOM = "better than random"
    BREADTH = "uses the game"
    STRONGER = "stronger player"
    ANSWER = "same answer"


class Verdict(StrEnum):
    FINE = "fine"
    DOUBT = "doubt"
    UNSURE = "could not tell"


@frozen
class Check:
    """`summary` is a clause for the headline, and `evidence` one with the figures behind it."""

    player: str
    subject: Subject
    verdict: Verdict
    summary: str
    evidence: str = ""
    figures: Mapping[str, object] = field(factory=dict)

    def facts(self) -> dict[str, object]:
        names = {"player": self.player, "check": self.subject.value, "verdict": self.verdict.value}
        return {**names, "summary": self.summary, "evidence": self.evidence, **self.figures}


@frozen
class PlayerChecks:
    """`games` were played for the checks, and `cost` is their work as a share of the experiment's own."""

    checks: Sequence[Check] = ()
    games: int = 0
    cost: float = 0.0
    all_random: bool = False

    def added_to(self, findings: Findings) -> Findings:
        doubts = [check for check in self.checks if check.verdict is Verdict.DOUBT]
        facts = {
            "verdict": self._verdict(),
            "checks": [check.facts() for check in self.checks],
            "games": self.games,
            "cost": self.cost,
        }
        return evolve(
            findings,
            answer=[*findings.answer, *self._headline(doubts)],
            warnings=[*(_sentence(f"{check.summary}: {check.evidence}") for check in doubts), *findings.warnings],
            tables=[*findings.tables, self._table()] if self.checks else findings.tables,
            facts={**findings.facts, "player_checks": facts},
        )

    def _verdict(self) -> str:
        if self.all_random:
            return "random"
        verdicts = {check.verdict for check in self.checks}
        worst_first = (Verdict.DOUBT, Verdict.UNSURE, Verdict.FINE)
        return next((verdict.value for verdict in worst_first if verdict in verdicts), "not checked")

    def _headline(self, doubts: Sequence[Check]) -> list[str]:
        if self.all_random:
            return [_ABOUT_RANDOM_PLAY]
        if doubts:
            reasons = either([check.summary for check in doubts], "and")
            if all(check.subject is Subject.BREADTH for check in doubts):
                return [f"Take care: {reasons}, so this answer says little about that part."]
            return [f"The players may not be good enough for this answer: {reasons}."]
        if self.checks:
            return [f"Checks on the players: {'; '.join(check.summary for check in self.checks)}."]
        return []

    def _table(self) -> Table:
        rows = [(check.summary, check.verdict.value, check.evidence) for check in self.checks]
        note = f"They took {self.games:,} more games, and about {self.cost:.0%} more work."
        return Table("Checks on the players", ("check", "verdict", "evidence"), rows, note=note, shown=Shown.IN_REPORT)


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
