"""The main figure of an answer, in a form that can be asked again of a stronger player."""

from collections.abc import Callable, Collection

from attrs import frozen

from rulebender.workbench.lab.checks.verdicts import Check, Subject, Verdict
from rulebender.workbench.lab.results.findings import spell_change
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.pairing import Contrast, play_in_pairs


@frozen
class Claim:
    """`what` came to `found`. Where the answer is which side of some figure it lies on, that figure is `even`.

    `measure_again` is given a player for every seat and some seeds, each of which it plays `games_a_seed` times. It
    cannot be given the `unknown_players`, which are strategies that one version of the game lacks.
    """

    what: str
    found: Estimate
    even: float | None
    games_a_seed: int
    measure_again: Callable[[str, range], Estimate]
    unknown_players: Collection[str] = ()

    def check(self, player: str, stronger: str, seeds: range) -> Check:
        again = self.measure_again(stronger, seeds)
        verdict, summary = self._judge(again, stronger)
        evidence = (
            f"{self.what} is {spell_change(self.found)} with `{player}`, and {spell_change(again)} with `{stronger}`"
        )
        facts = {"stronger": stronger, "found": self.found, "again": again}
        return Check(player, Subject.ANSWER, verdict, summary, evidence, facts)

    def _judge(self, again: Estimate, stronger: str) -> tuple[Verdict, str]:
        sides = self._side(self.found) * self._side(again)
        if sides < 0:
            return Verdict.DOUBT, f"`{stronger}` reverses the answer"
        if again.low > self.found.high or again.high < self.found.low:
            return Verdict.DOUBT, f"`{stronger}` gives a clearly different figure"
        if sides > 0:
            return Verdict.FINE, f"the answer goes the same way with `{stronger}`"
        return Verdict.UNSURE, f"could not tell whether `{stronger}` changes the answer"

    def _side(self, estimate: Estimate) -> int:
        if self.even is None or not estimate.games or not estimate.excludes(self.even):
            return 0
        return 1 if estimate.low > self.even else -1


def claim_of_a_change(session: Session, name: str, base: Contrast, changed: Contrast, found: Estimate) -> Claim:
    """That the change which the reader knows by `name` moves the main measure."""
    measure = changed.main.measure

    def measure_again(player: str, seeds: range) -> Estimate:
        after = Contrast.of(changed.config.with_players([player]), measure)
        play_in_pairs(session, seeds, Contrast.of(base.config.with_players([player])), [after])
        return after.main.change()

    unknown = base.config.rules.program.strategies.keys() - changed.config.rules.program.strategies.keys()
    return Claim(f"the change in the {measure.label} from {name}", found, 0, 2, measure_again, unknown)
