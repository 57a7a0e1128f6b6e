"""The figure of a simulation that is put again to a stronger player."""

from collections.abc import Callable

from rulebender.workbench.lab.checks.claims import Claim
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.tally import Tally


def claim_of(tally: Tally, session: Session) -> Claim:
    """Between rivals, it is that the deck or seat which did best is ahead."""
    seats = tally.configs[0].seats

    def claim(what: str, read: Callable[[Tally], Estimate], even: float | None) -> Claim:
        def measure_again(player: str, seeds: range) -> Estimate:
            again = Tally([config.with_players([player]) for config in tally.configs])
            again.play(session, seeds)
            return read(again)

        return Claim(what, read(tally), even, len(tally.configs), measure_again)

    if tally.has_a_score:
        return claim("the mean score", lambda counted: counted.score.overall.mean(), None)
    if not tally.has_rivals:
        return claim("the win rate", lambda counted: counted.wins_by_seat[0].rate(), None)

    # Where teams win, nothing says what a fair share is.
    fair_share = 1 / seats if seats == 2 or not tally.shared_wins.total else None
    by_deck = tally.wins_by_deck_without_draws
    if len({config.decks for config in tally.configs}) > 1:
        deck = max(sorted(by_deck), key=lambda name: by_deck[name].rate().value)
        what = f"the win rate of {deck} in decided games"
        return claim(what, lambda counted: counted.wins_by_deck_without_draws[deck].rate(), fair_share)
    seat = max(range(seats), key=lambda seat: tally.decided_wins_by_seat[seat].total)
    what = f"the win rate of Player {seat + 1} in decided games"
    return claim(what, lambda counted: counted.decided_wins_by_seat[seat].rate(), fair_share)
