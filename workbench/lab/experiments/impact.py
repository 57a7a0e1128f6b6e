"""Which card is broken?

A card's win rate when it is played says little, since a dear card gets played in games that are going well anyway. So
this is an experiment: each card in turn is taken away from its holder, the same seeds are played again, and the card's
impact is the win rate that the holder loses. impact_suspects.py decides how to take each away, impact_trials.py plays
the games, and impact_findings.py puts them into words.

Some games are first watched in full (statistics/card_usage.py). They show how the seats come by each card. They also
show which cards the bots seldom play, since a bot loses nothing with such a card, however strong it is.
"""

from collections.abc import Sequence

from rulebender.workbench.extras import require
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.checks.claims import Claim
from rulebender.workbench.lab.checks.players import examine_players
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.impact_findings import findings_of
from rulebender.workbench.lab.experiments.impact_suspects import card_named, line_up
from rulebender.workbench.lab.experiments.impact_trials import CardTrial, try_cards
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner, Session
from rulebender.workbench.lab.runs.seeds import seeds_of
from rulebender.workbench.lab.statistics.card_usage import CardUsage
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import success


def impact(
    game: GameLike,
    *,
    plain: str | None = None,
    cards: Sequence[str] = (),
    games: int = defaults.GAMES,
    players: Players = defaults.PLAYERS,
    seed: int = defaults.SEED,
    seat: int | None = None,
    watch: int = defaults.IMPACT_WATCHED_GAMES,
    check_players: bool = True,
    runner: Runner | None = None,
) -> Findings:
    """Ranks cards by how much more their holder wins with them than without.

    A card in a shared market is forbidden to one seat. Any other gives way to the card named `plain`, or else to one of
    the same kind with no script and the kind's median numbers. `cards` and `seat` narrow the search. Each card has
    `games` games, and `watch` games are followed in full to see how often each is drawn, playable and played.
    """
    require("lab", "scipy")
    base = Configuration.of(game, players)
    program = base.rules.program
    seeds = seeds_of(seed, games)
    measure = success(base, seat or 0)
    if not program.designs:
        raise QuestionError("this game has no cards")
    if plain is not None:
        plain = card_named(program, plain, "plain")
    wanted = [card_named(program, name, "card") for name in cards]

    with (runner or Runner()).session() as session:
        usage = _watch(base, seeds_of(seed, max(1, watch)), session)
        lineup = line_up(base.rules, usage, plain, wanted, seat)
        as_it_stands, trials = try_cards(session, base, lineup.suspects, seeds)
        checks = examine_players(session, base, seed, _claim(session, base, trials), check_players)

    provenance = Provenance.of(base, seed, session)
    findings = findings_of(as_it_stands, trials, lineup.unmeasured, usage, plain, measure, provenance, session)
    return checks.added_to(findings)


def _watch(base: Configuration, seeds: range, session: Session) -> CardUsage:
    usage = CardUsage(base)
    for seed in seeds:
        if session.interrupted:
            break
        usage.watch(seed)
    return usage


def _claim(session: Session, base: Configuration, trials: Sequence[CardTrial]) -> Claim | None:
    """That the first card of the ranking has the impact that was found."""
    tried = [trial for trial in trials if not trial.suspect.is_plain]
    if not tried:
        return None
    top = max(tried, key=lambda trial: trial.impact().value)

    def measure_again(player: str, seeds: range) -> Estimate:
        _, (again,) = try_cards(session, base.with_players([player]), [top.suspect], seeds)
        return again.impact()

    return Claim(f"the impact of {top.suspect.card}", top.impact(len(tried)), 0, 2, measure_again)
