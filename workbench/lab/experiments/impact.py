"""Which card is broken?

A card's win rate when it is played says little, since a dear card gets played in games that are going well anyway. So
this is an experiment: each card in turn gives way to a plain one (runs/card_swaps.py), the same seeds are played again
(statistics/pairing.py), and the card's impact is the win rate that its holder loses.

A bot that never plays a card loses nothing with it, however strong it is. So some games are also watched in full
(statistics/card_usage.py), and a card that was drawn but seldom played is marked.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import either, plural
from rulebender.workbench.extras import require
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.experiments.impact_suspects import Suspect, card_named, find_suspects, narrowed
from rulebender.workbench.lab.results.findings import NO_GAMES, Findings, Replay, spell_change
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Cell, IntervalChart, Table
from rulebender.workbench.lab.runs.card_swaps import changes_nothing
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner, Session
from rulebender.workbench.lab.runs.seeds import seeds_of
from rulebender.workbench.lab.statistics.card_usage import CardUsage, HeldCard
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import win_rate
from rulebender.workbench.lab.statistics.paired_intervals import is_real
from rulebender.workbench.lab.statistics.pairing import Contrast, count_errors, play_in_pairs

_SELDOM = 0.15  # of the games in which a card is drawn
_COLUMNS = ("card", "player", "copies", "impact", "verdict", "drawn", "playable", "played")


class _Strength(StrEnum):
    STRONG = "strong"
    WEAK = "weak"
    PLAIN = "plain"
    # A card that is nobody's is judged by what it does to one seat.
    HELPS = "helps"
    HARMS = "harms"


class _Disuse(StrEnum):
    SELDOM_PLAYABLE = "seldom playable"
    SELDOM_PLAYED = "seldom played"


@frozen
class _RankedCard:
    """`drawn`, `playable` and `played` are shares of the watched games. Nobody plays a card that is nobody's."""

    suspect: Suspect
    contrast: Contrast
    impact: Estimate
    drawn: float
    playable: float | None = None
    played: float | None = None

    @property
    def name(self) -> str:
        return self.suspect.card

    @property
    def is_swapped(self) -> bool:
        """A card that is plain already needs no games of its own."""
        return self.contrast.config.swap is not None

    @property
    def strength(self) -> _Strength | None:
        is_held = self.suspect.holder is not None
        if self.impact.low > 0:
            return _Strength.STRONG if is_held else _Strength.HELPS
        if self.impact.high < 0:
            return _Strength.WEAK if is_held else _Strength.HARMS
        if is_held and not self.is_swapped:
            return _Strength.PLAIN
        return None

    @property
    def disuse(self) -> _Disuse | None:
        """A reason to doubt a low rank."""
        if self.playable is None or self.played is None or self.strength is _Strength.STRONG:
            return None
        seldom = _SELDOM * self.drawn
        if self.playable < seldom:
            return _Disuse.SELDOM_PLAYABLE
        if self.played < seldom:
            return _Disuse.SELDOM_PLAYED
        return None

    def row(self) -> list[Cell]:
        holder = self.suspect.holder
        player = "nobody" if holder is None else f"Player {holder + 1}"
        verdict = ", ".join(part.value for part in (self.strength, self.disuse) if part)
        return [self.name, player, self.suspect.copies, self.impact, verdict, self.drawn, self.playable, self.played]

    def facts(self) -> dict[str, object]:
        cells = dict(zip(_COLUMNS, self.row(), strict=True))
        return {**cells, "seat": self.suspect.seat, "flagged": is_real(self.impact)}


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
    runner: Runner | None = None,
) -> Findings:
    """Ranks cards by how much more their holder wins with them than with a plain card in their place.

    The plain card is the one named `plain`, or else one of the same kind with no script and the kind's median numbers.
    `cards` and `seat` narrow the search. Each swap is played `games` times, and `watch` games are followed in full to
    see how often each card is drawn, playable and played.
    """
    require("lab", "scipy")
    base = Configuration.of(game, players)
    program = base.rules.program
    seeds = seeds_of(seed, games)
    as_it_stands = Contrast.of(base, win_rate(base, seat or 0))
    if plain is not None:
        plain = card_named(program, plain, "plain")
    wanted = [card_named(program, name, "card") for name in cards]
    with (runner or Runner()).session() as session:
        usage = _watch(base, seeds[: max(1, watch)], session)
        suspects = find_suspects(base.rules, usage, plain, seat or 0)
        # Finding no card is no fault of the question if Ctrl-C cut the watching short.
        if suspects or not session.interrupted:
            suspects = narrowed(suspects, program, wanted, seat)
        contrasts = [_contrast_for(suspect, base) for suspect in suspects]
        play_in_pairs(session, seeds, as_it_stands, contrasts)

    ranked = _rank(suspects, contrasts, usage)
    names = dict.fromkeys(suspect.card for suspect in suspects)
    idle_cards = [name for name in names if usage.never_acted(program.designs[name])]
    return Findings(
        question=f"Which card is broken in {base.rules.title}?",
        answer=list(_answer(ranked, as_it_stands.games)),
        tables=[_cards_table(ranked, plain, usage), _never_seen_table(idle_cards, usage)],
        facts={
            "games": as_it_stands.games,
            "plain": plain,
            "watched": usage.games,
            "cards": [card.facts() for card in ranked],
            "never_fired": idle_cards,
            "never_taken": usage.options_never_taken(),
            "errors": count_errors([as_it_stands, *contrasts]),
        },
        provenance=Provenance.of(base, seed, session),
        warnings=[*as_it_stands.warnings("As it stands"), *_warnings(ranked)],
        replays=_replays(ranked, base, session),
    )


def _watch(base: Configuration, seeds: range, session: Session) -> CardUsage:
    usage = CardUsage(base)
    for seed in seeds:
        if session.interrupted:
            break
        usage.watch(seed)
    return usage


def _contrast_for(suspect: Suspect, base: Configuration) -> Contrast:
    measure = win_rate(base, suspect.seat)
    if changes_nothing(base.rules.program, suspect.swap):
        return Contrast.of(base, measure)
    return Contrast.of(evolve(base, swap=suspect.swap), measure)


def _rank(suspects: Sequence[Suspect], contrasts: Sequence[Contrast], usage: CardUsage) -> list[_RankedCard]:
    """The card with the greatest impact comes first."""
    swaps = [contrast for contrast in contrasts if contrast.config.swap]
    ranked = []
    for suspect, contrast in zip(suspects, contrasts, strict=True):
        worth = _negated(contrast.main.change(comparisons=len(swaps)))
        held = HeldCard(suspect.holder, suspect.card)
        card = _RankedCard(suspect, contrast, worth, usage.share_drawn(held))
        if suspect.holder is not None:
            card = evolve(card, playable=usage.share_playable(held), played=usage.share_played(held))
        ranked.append(card)
    return sorted(ranked, key=lambda card: -card.impact.value)


def _negated(change: Estimate) -> Estimate:
    """What the card adds is the opposite of what taking it away does. Subtracting from 0 never gives -0.0."""
    return evolve(change, value=0.0 - change.value, low=-change.high, high=-change.low)


# ---------------------------------------------------------------- the findings


def _answer(ranked: Sequence[_RankedCard], games: int) -> Iterator[str]:
    if not games:
        yield NO_GAMES
        return
    strong = [card for card in ranked if card.impact.low > 0]
    weak = [card for card in ranked if card.impact.high < 0]
    if strong:
        top = strong[0]
        player = f"Player {top.suspect.seat + 1}"
        yield f"{top.name} matters most: it adds {spell_change(top.impact)} to the win rate of {player}."
    else:
        yield "No card is clearly stronger than a plain one."
    yield (
        f"Of {plural(len(ranked), 'card')}, with {plural(games, 'game')} each, {len(strong)} clearly add to the win "
        f"rate and {len(weak)} clearly take from it."
    )


def _cards_table(ranked: Sequence[_RankedCard], plain: str | None, usage: CardUsage) -> Table:
    stand_in = f'"{plain}"' if plain else "a plain card of its kind, with no script and that kind's median numbers"
    swaps = [card for card in ranked if card.is_swapped]
    note = (
        f"Impact is the points of win rate that all the copies add, against {stand_in}. The intervals hold for all "
        f"{plural(len(swaps), 'swap')} at once. The last three columns are shares of {plural(usage.games, 'game')}."
    )
    rows = [card.row() for card in ranked]
    return Table("Cards, by impact", _COLUMNS, rows, IntervalChart("impact", mark=0, label_columns=2), note)


def _never_seen_table(idle_cards: Sequence[str], usage: CardUsage) -> Table:
    rows = [("a card's script never acted", name) for name in idle_cards]
    rows += [("an option was never taken", name) for name in usage.options_never_taken()]
    return Table(f"Never seen in {plural(usage.games, 'game')}", ("what", "which"), rows)


def _warnings(ranked: Sequence[_RankedCard]) -> Iterator[str]:
    unplayable = _cards_with(_Disuse.SELDOM_PLAYABLE, ranked)
    if unplayable:
        yield f"{either(unplayable, 'and')} could seldom be played in the positions that these players reach."
    passed_over = _cards_with(_Disuse.SELDOM_PLAYED, ranked)
    if passed_over:
        them = "it" if len(passed_over) == 1 else "them"
        yield (
            f"These players seldom play {either(passed_over, 'or')} after drawing {them}, "
            "so a low rank may be the bot's fault and not the card's."
        )
    if any(not card.suspect.swap.deck_param for card in ranked):
        yield "Each card was swapped wherever it is dealt, so the worth of one that rivals share may cancel out."
    for card in ranked:
        if card.is_swapped:
            yield from card.contrast.warnings(f"Without {card.name}")


def _cards_with(disuse: _Disuse, ranked: Sequence[_RankedCard]) -> list[str]:
    """A card that is in two decks is named once."""
    return list(dict.fromkeys(card.name for card in ranked if card.disuse is disuse))


def _replays(ranked: Sequence[_RankedCard], base: Configuration, session: Session) -> list[Replay]:
    if not ranked:
        return []
    top = ranked[0]
    seed = top.contrast.main.first_fall
    if seed is None or top.impact.value <= 0:
        return []
    command = base.replay_command(seed, check=session.runner.check)
    return [Replay(f"a game that is won with {top.name}, and not without", command)]
