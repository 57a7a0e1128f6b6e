"""The trials of `impact`, put into a ranking, sentences and tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

from attrs import frozen

from rulebender.dsl.diagnostics import either, plural
from rulebender.workbench.lab.experiments.impact_suspects import Source, Suspect
from rulebender.workbench.lab.experiments.impact_trials import CardTrial
from rulebender.workbench.lab.results.findings import NO_GAMES, Findings, Replay, spell_change
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Cell, IntervalChart, Table
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.card_usage import CardUsage, Shares
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import Measure
from rulebender.workbench.lab.statistics.option_usage import option_words
from rulebender.workbench.lab.statistics.paired_intervals import is_real
from rulebender.workbench.lab.statistics.pairing import Contrast
from rulebender.workbench.lab.statistics.scoring import is_played_together

_SELDOM = 0.15  # of the games in which a card is drawn, or of all games if it is in a market
_COLUMNS = ("card", "player", "copies", "test", "impact", "verdict", "drawn", "playable", "played")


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
    SELDOM_ON_OFFER = "seldom on offer"
    SELDOM_TAKEN = "seldom taken"


@frozen
class _RankedCard:
    suspect: Suspect
    contrast: Contrast
    impact: Estimate
    shares: Shares

    @property
    def name(self) -> str:
        return self.suspect.card

    @property
    def is_in_a_market(self) -> bool:
        return self.suspect.source is Source.MARKET

    @property
    def strength(self) -> _Strength | None:
        is_held = self.suspect.source is not Source.NOBODY
        if self.impact.low > 0:
            return _Strength.STRONG if is_held else _Strength.HELPS
        if self.impact.high < 0:
            return _Strength.WEAK if is_held else _Strength.HARMS
        if is_held and self.suspect.is_plain:
            return _Strength.PLAIN
        return None

    @property
    def disuse(self) -> _Disuse | None:
        """A reason to doubt a low rank."""
        drawn, playable, played = self.shares
        if playable is None or played is None or self.strength is _Strength.STRONG:
            return None
        seldom = _SELDOM * (1 if drawn is None else drawn)
        if playable < seldom:
            return _Disuse.SELDOM_ON_OFFER if self.is_in_a_market else _Disuse.SELDOM_PLAYABLE
        if played < seldom:
            return _Disuse.SELDOM_TAKEN if self.is_in_a_market else _Disuse.SELDOM_PLAYED
        return None

    def row(self, is_together: bool) -> list[Cell]:
        seat = self.suspect.seat
        if self.suspect.source is Source.NOBODY:
            player = "nobody"
        elif seat is None or (is_together and self.is_in_a_market):
            player = "any player"
        else:
            player = f"Player {seat + 1}"
        test = "forbidden" if self.is_in_a_market else "swapped"
        verdict = ", ".join(part.value for part in (self.strength, self.disuse) if part)
        return [self.name, player, self.suspect.copies, test, self.impact, verdict, *self.shares]

    def facts(self, is_together: bool) -> dict[str, object]:
        cells = dict(zip(_COLUMNS, self.row(is_together), strict=True))
        return {**cells, "seat": self.suspect.seat, "flagged": is_real(self.impact)}


def findings_of(
    as_it_stands: Contrast,
    trials: Sequence[CardTrial],
    unmeasured: Mapping[str, str],
    usage: CardUsage,
    plain: str | None,
    measure: Measure,
    provenance: Provenance,
    session: Session,
) -> Findings:
    base = as_it_stands.config
    together = is_played_together(base.rules)
    ranked = _rank(trials, usage)
    names = dict.fromkeys(trial.suspect.card for trial in trials)
    idle_cards = [name for name in names if usage.never_acted(base.rules.program.designs[name])]
    changed = [trial.contrast for trial in trials if not trial.suspect.is_plain]
    quantity = "win rate" if measure.is_rate else "mean score"
    rows = [card.row(together) for card in ranked]
    chart = IntervalChart("impact", mark=0, label_columns=2 if len(names) < len(ranked) else 1)
    return Findings(
        question=f"Which card is broken in {base.rules.title}?",
        answer=list(_answer(ranked, len(unmeasured), as_it_stands.games, quantity, together)),
        tables=[
            Table("Cards, by impact", _COLUMNS, rows, chart, _note(ranked, plain, usage, measure, together)),
            _unmeasured_table(unmeasured),
            _never_seen_table(idle_cards, usage),
        ],
        facts={
            "games": as_it_stands.games,
            "measure": measure.name,
            "plain": plain,
            "watched": usage.games,
            "cards": [card.facts(together) for card in ranked],
            "unmeasured": unmeasured,
            "never_fired": idle_cards,
            "never_taken": usage.options_never_taken(),
            "errors": sum(contrast.errors for contrast in [as_it_stands, *changed]),
        },
        provenance=provenance,
        warnings=[*as_it_stands.warnings("As it stands"), *_warnings(ranked)],
        replays=_replays(ranked, as_it_stands, measure, session),
    )


def _rank(trials: Sequence[CardTrial], usage: CardUsage) -> list[_RankedCard]:
    """The card with the greatest impact comes first."""
    comparisons = sum(not trial.suspect.is_plain for trial in trials)
    ranked = []
    for trial in trials:
        suspect = trial.suspect
        if suspect.source is Source.MARKET:
            shares = usage.shares_in_the_market(suspect.card)
        elif suspect.source is Source.NOBODY:
            shares = Shares(usage.shares(suspect.card, None).drawn, None, None)
        else:
            shares = usage.shares(suspect.card, suspect.seat)
        ranked.append(_RankedCard(suspect, trial.contrast, trial.impact(comparisons), shares))
    return sorted(ranked, key=lambda card: -card.impact.value)


def _answer(ranked: Sequence[_RankedCard], unmeasured: int, games: int, quantity: str, together: bool) -> Iterator[str]:
    if not games:
        yield NO_GAMES
        return
    if not ranked:
        yield "No card could be measured. The reasons are listed."
        return
    strong = [card for card in ranked if card.impact.low > 0]
    weak = [card for card in ranked if card.impact.high < 0]
    if strong:
        top = strong[0]
        seat = top.suspect.seat
        whose = " of whoever has it" if seat is None else f" of Player {seat + 1}"
        if together:
            whose = ""
        yield f"{top.name} matters most: it adds {spell_change(top.impact)} to the {quantity}{whose}."
    else:
        yield f"No card clearly adds to the {quantity} with these players."
    names = {card.name for card in ranked}
    cards = f"{plural(len(ranked), 'card')} measured"
    if len(names) < len(ranked):
        cards += " (counting a card once for each deck that has it)"
    yield (
        f"Of the {cards}, with {plural(games, 'game')} each, {_counted(len(strong), 'add')} to the {quantity} "
        f"and {_counted(len(weak), 'take')} from it."
    )
    if unmeasured:
        yield f"{plural(unmeasured, 'other card')} could not be measured, for the reasons listed."


def _counted(number: int, verb: str) -> str:
    return f"{number or 'none'} clearly {verb}{'s' if number <= 1 else ''}"


def _note(ranked: Sequence[_RankedCard], plain: str | None, usage: CardUsage, measure: Measure, together: bool) -> str:
    quantity = "points of win rate" if measure.is_rate else "mean score"
    stand_in = f'"{plain}"' if plain else "a plain card of its kind, with no script and that kind's median numbers"
    sentences = [f"Impact is the {quantity} that a card's holder loses without it. The intervals all hold at once."]
    if not all(card.is_in_a_market for card in ranked):
        sentences.append(f"Swapped: all its copies gave way to {stand_in}.")
    if any(card.is_in_a_market for card in ranked):
        who = "nobody could take it" if together else "one seat at a time could not take it"
        sentences.append(f"Forbidden: {who}. For such a card, playable means on offer, and played means taken.")
    sentences.append(f"The last three columns are shares of {plural(usage.games, 'game')}.")
    return " ".join(sentences)


def _unmeasured_table(unmeasured: Mapping[str, str]) -> Table:
    by_reason = defaultdict(list)
    for card, reason in unmeasured.items():
        by_reason[reason].append(card)
    return Table("Not measured", ("why", "cards"), [(reason, ", ".join(cards)) for reason, cards in by_reason.items()])


def _never_seen_table(idle_cards: Sequence[str], usage: CardUsage) -> Table:
    rows = [("a card's script never acted", ", ".join(idle_cards))] if idle_cards else []
    rows += [("an option was never taken", option_words(name)) for name in usage.options_never_taken()]
    return Table(f"Never seen in {plural(usage.games, 'game')}", ("what", "which"), rows)


def _warnings(ranked: Sequence[_RankedCard]) -> Iterator[str]:
    for disuse, verb in ((_Disuse.SELDOM_PLAYABLE, "played"), (_Disuse.SELDOM_ON_OFFER, "taken")):
        if names := _cards_with(disuse, ranked):
            yield f"{either(names, 'and')} could seldom be {verb} in the positions that these players reach."
    for disuse, verb in ((_Disuse.SELDOM_PLAYED, "play"), (_Disuse.SELDOM_TAKEN, "take")):
        if names := _cards_with(disuse, ranked):
            yield (
                f"These players seldom {verb} {either(names, 'or')} when they can, "
                "so a low rank may be the bot's fault and not the card's."
            )
    for card in ranked:
        if not card.suspect.is_plain:
            yield from card.contrast.warnings(f"Without {card.name}")


def _cards_with(disuse: _Disuse, ranked: Sequence[_RankedCard]) -> list[str]:
    """A card that is in two decks is named once."""
    return list(dict.fromkeys(card.name for card in ranked if card.disuse is disuse))


def _replays(ranked: Sequence[_RankedCard], as_it_stands: Contrast, measure: Measure, session: Session) -> list[Replay]:
    if not ranked:
        return []
    top = ranked[0]
    seed = top.contrast.main.first_fall
    if seed is None or top.impact.value <= 0:
        return []
    command = as_it_stands.config.replay_command(seed, check=session.runner.check)
    if measure.is_rate:
        return [Replay(f"a game that is won with {top.name}, and not without", command)]
    return [Replay(f"a game that scores more with {top.name} than without", command)]
