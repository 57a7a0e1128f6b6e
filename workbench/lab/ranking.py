"""Which card is broken?"""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.program import Deck, Design, Program
from rulebender.dsl.source import loosely
from rulebender.workbench.lab.arms import Arm, GameLike, Players, QuestionError, seat_params
from rulebender.workbench.lab.estimates import Estimate
from rulebender.workbench.lab.findings import Findings, Intervals, Provenance, Table, plural
from rulebender.workbench.lab.pairs import Contrast, contrast, is_real, measure_named
from rulebender.workbench.lab.runner import Runner, seeds_of
from rulebender.workbench.lab.swaps import Swap, stand_in
from rulebender.workbench.lab.usage import Usage

_SELDOM = 0.15
_COLUMNS = ("card", "player", "copies", "impact", "verdict", "drawn", "playable", "played")


@frozen
class Suspect:
    """A card, and the seat whose win rate tells its worth. `holder` is None for a card that is nobody's."""

    swap: Swap
    seat: int
    holder: int | None
    copies: int | None


@frozen
class Ranked:
    suspect: Suspect
    played: Contrast
    impact: Estimate
    shares: tuple[float | None, float | None, float | None]
    verdict: str


def impact(
    game: GameLike,
    *,
    plain: str | None = None,
    cards: Sequence[str] = (),
    games: int = 1000,
    players: Players = "random",
    seed: int = 0,
    seat: int | None = None,
    watch: int = 50,
    runner: Runner | None = None,
) -> Findings:
    """Ranks cards by how much more their holder wins with them than with a plain card in their place.

    The plain card is the one named `plain`, or else one of the same kind with no script and the kind's median numbers.
    `cards` and `seat` narrow the search. Each swap is played `games` times, and `watch` games are followed in full to
    see how often each card is drawn, playable and played.
    """
    base = Arm.of(game, players)
    program, seeds = base.rules.program, seeds_of(seed, games)
    measure_named(None, base, seat or 0)
    plain = None if plain is None else _design(program, plain, "plain").name
    wanted = [_design(program, name, "card").name for name in cards]
    usage = Usage(base)
    with (runner or Runner()).session() as session:
        for watched in seeds[: max(1, watch)]:
            if not session.interrupted:
                usage.watch(watched)
        found = list(_in_decks(base, plain)) or list(_in_play(usage, plain, seat or 0))
        suspects = _narrowed(found, program, wanted, seat) if found or not session.interrupted else []
        arms = [base if _is_plain(program, suspect.swap) else evolve(base, swap=suspect.swap) for suspect in suspects]
        measures = [[measure_named(None, base, suspect.seat)] for suspect in suspects]
        first, *swaps = contrast(session, [base, *arms], [[], *measures], seeds)
    comparisons = sum(arm != base for arm in arms)
    ranked = [_rank(suspect, played, usage, comparisons) for suspect, played in zip(suspects, swaps, strict=True)]
    ranked.sort(key=lambda card: -card.impact.value)
    rows = [
        (card.suspect.swap.card, _holder(card.suspect), card.suspect.copies, card.impact, card.verdict, *card.shares)
        for card in ranked
    ]
    instead = f'"{plain}"' if plain else "a plain card of its kind, with no script and that kind's median numbers"
    note = (
        f"Impact is the points of win rate that all the copies add, against {instead}. The intervals hold for all "
        f"{plural(comparisons, 'swap')} at once. The last three columns are shares of {plural(usage.games, 'game')}."
    )
    names = dict.fromkeys(suspect.swap.card for suspect in suspects)
    idle = [name for name in names if usage.never_ran(program.designs[name])]
    untaken = [name for name, taken in usage.branches.items() if not taken]
    never = [
        *(("a card's script never acted", name) for name in idle),
        *(("an option was never taken", n) for n in untaken),
    ]
    facts = {
        "games": first.games,
        "plain": plain,
        "watched": usage.games,
        "cards": [
            dict(zip(_COLUMNS, row, strict=True)) | {"seat": card.suspect.seat, "flagged": is_real(card.impact)}
            for card, row in zip(ranked, rows, strict=True)
        ],
        "never_fired": idle,
        "never_taken": untaken,
        "errors": first.errors + sum(played.errors for played in swaps if played.arm != base),
    }
    worst = [card for card in ranked[:1] if card.impact.value > 0]
    return Findings(
        f"Which card is broken in {base.rules.title}?",
        list(_answer(ranked, first.games)),
        [
            Table("Cards, by impact", _COLUMNS, rows, Intervals("impact", 0, 2), note),
            Table(f"Never seen in {plural(usage.games, 'game')}", ("what", "which"), never),
        ],
        facts,
        Provenance.of(base, seed, session),
        [*first.cautions("As it stands"), *_warnings(ranked, base)],
        [
            (f"a game that is won with {card.suspect.swap.card}, and not without", base.replay(example))
            for card in worst
            if (example := card.played.pairs[0].example) is not None
        ],
    )


def _design(program: Program, name: str, option: str) -> Design:
    alike = (design for known, design in program.designs.items() if loosely(known) == loosely(name))
    if not (design := program.designs.get(name) or next(alike, None)):
        raise QuestionError(
            f'there is no card named "{name}"; {did_you_mean(name, program.designs)}'.rstrip("; "), option
        )
    return design


def _in_decks(base: Arm, plain: str | None) -> Iterator[Suspect]:
    rules = base.rules
    for seat, name in enumerate(seat_params(rules)):
        if isinstance(deck := rules.settings.params[rules.program.params[name]], Deck):
            for card in dict.fromkeys(deck.designs):
                yield Suspect(Swap(card.name, plain, name), seat, seat, deck.designs.count(card))


def _in_play(usage: Usage, plain: str | None, seat: int) -> Iterator[Suspect]:
    """Without a deck param for each seat, the cards are those that were seen drawn, and each is swapped everywhere."""
    drawn = usage.drawn()
    for name in usage.arm.rules.program.designs:
        if holders := {holder for holder, card in drawn if card == name}:
            holder = seat if seat in holders else min((h for h in holders if h is not None), default=None)
            yield Suspect(Swap(name, plain), seat if holder is None else holder, holder, None)


def _narrowed(suspects: Sequence[Suspect], program: Program, wanted: Sequence[str], seat: int | None) -> list[Suspect]:
    def fits(swap: Swap) -> bool:
        card, plain = program.designs[swap.card], program.designs[swap.plain or swap.card]
        deck = program.params[swap.deck].default if swap.deck else None
        return plain.kind.is_a(deck.kind) if isinstance(deck, Deck) else plain.kind.named is card.kind.named

    kept = [
        suspect
        for suspect in suspects
        if seat in (None, suspect.seat) and (not wanted or suspect.swap.card in wanted) and fits(suspect.swap)
    ]
    if missing := [name for name in wanted if all(suspect.swap.card != name for suspect in kept)]:
        raise QuestionError(f'"{missing[0]}" is in no deck in play, or the plain card cannot take its place', "card")
    if not kept:
        raise QuestionError("there is no card to swap: none is drawn from a hidden zone, or the plain card fits none")
    return kept


def _is_plain(program: Program, swap: Swap) -> bool:
    card = program.designs[swap.card]
    other = stand_in(program, card, swap.plain)
    fields = [field for field in card.kind.all_fields() if field.role == "printed" and field.kind.parent]
    return card.kind is other.kind and all(card.value(field) == other.value(field) for field in fields)


def _holder(suspect: Suspect) -> str:
    return "nobody" if suspect.holder is None else f"Player {suspect.holder + 1}"


def _rank(suspect: Suspect, played: Contrast, usage: Usage, comparisons: int) -> Ranked:
    change = played.pairs[0].change(comparisons)
    worth = evolve(change, value=-change.value + 0.0, low=-change.high, high=-change.low)
    drawn, offered, taken = (
        usage.share(what, (suspect.holder, suspect.swap.card)) for what in ("drawn", "offered", "taken")
    )
    if suspect.holder is None:
        verdict = "" if not is_real(worth) else "helps" if worth.value > 0 else "harms"
        return Ranked(suspect, played, worth, (drawn, None, None), verdict)
    verdict = "strong" if worth.low > 0 else "weak" if worth.high < 0 else "plain" if not played.arm.swap else ""
    if verdict != "strong" and drawn and taken < _SELDOM * drawn:
        verdict = f"{verdict}, seldom {'playable' if offered < _SELDOM * drawn else 'played'}".removeprefix(", ")
    return Ranked(suspect, played, worth, (drawn, offered, taken), verdict)


def _answer(ranked: Sequence[Ranked], games: int) -> Iterator[str]:
    if not games:
        yield "No games were played."
        return
    strong, weak = [card for card in ranked if card.impact.low > 0], [card for card in ranked if card.impact.high < 0]
    if strong:
        top = strong[0]
        yield (
            f"{top.suspect.swap.card} matters most: it adds {top.impact.short} points {top.impact.interval} to the win "
            f"rate of Player {top.suspect.seat + 1}."
        )
    else:
        yield "No card is clearly stronger than a plain one."
    yield (
        f"Of {plural(len(ranked), 'card')}, with {plural(games, 'game')} each, {len(strong)} clearly add to the win "
        f"rate and {len(weak)} clearly take from it."
    )


def _warnings(ranked: Sequence[Ranked], base: Arm) -> Iterator[str]:
    def marked(words: str) -> list[str]:
        return list(dict.fromkeys(card.suspect.swap.card for card in ranked if words in card.verdict))

    if stuck := marked("seldom playable"):
        yield f"{either(stuck, 'and')} could seldom be played in the positions that these players reach."
    if seldom := marked("seldom played"):
        yield (
            f"These players seldom play {either(seldom, 'or')} after drawing {'it' if len(seldom) == 1 else 'them'}, "
            "so a low rank may be the bot's fault and not the card's."
        )
    if any(not card.suspect.swap.deck for card in ranked):
        yield "Each card was swapped wherever it is dealt, so the worth of one that rivals share may cancel out."
    for card in ranked:
        if card.played.arm != base:
            yield from card.played.cautions(f"Without {card.suspect.swap.card}")
