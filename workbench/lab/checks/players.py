"""Checks each bot of an experiment: is it better than random, does it use the game, and does a stronger one agree?

The checks have an allowance of work, which is a share of the experiment's own. Each takes a part of what is left, and
plays as many games as that pays for. The number is settled before the games are played, so the interval is honest. A
check that cannot pay for enough games says that it could not tell.
"""

from collections.abc import Iterator, Sequence

from attrs import define

from rulebender.dsl.diagnostics import either, plural
from rulebender.interpreter.errors import GameError
from rulebender.workbench.bots import play_game
from rulebender.workbench.lab.checks.claims import Claim
from rulebender.workbench.lab.checks.verdicts import Check, PlayerChecks, Subject, Verdict
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.runs.seeds import MOST_GAMES, seeds_of
from rulebender.workbench.lab.statistics.matches import FEWEST_SEEDS, Match
from rulebender.workbench.lab.statistics.option_usage import Neglect, OptionUsage, decisions_of
from rulebender.workbench.lab.statistics.work import OF_A_MOVE_IN_PYTHON, work_of_a_game

_USUAL_ALLOWANCE = 0.25  # of the experiment's work
_LEAST_ALLOWANCE = 6_000_000  # a second or two
_GAMES_THAT_EARN_IT = 1000  # an experiment with fewer has less
_QUICK_PART = 0.12  # of what is left of the allowance
_SEARCH_PART = 0.65
_MOST_OF_AN_EXPERIMENT = 1 / 3  # that a check may take to reach its fewest games

_MOST_SEEDS = 300
_FEWEST_WATCHED = 2
_MOST_WATCHED = 30
_SEARCHES = ("mcts:3000", "mcts:800", "mcts:200", "mcts:50", "mcts:20")
_SEEDS_FOR_A_SEARCH = 30
_PILOT_GAMES = 3
_STRICTNESS = 2  # so that about 1 good bot in 100 is wrongly said to be beaten
_MUCH_DEEPER = 3  # times the work of the bot that it challenges
_MUCH_OF_THE_GAME = 1 / 3
_MOST_NAMED = 8
_RANDOM = "random"
_TOO_SMALL = "the experiment is too small to pay for this check"


def examine_players(
    session: Session, base: Configuration, seed: int, claim: Claim | None, wanted: bool
) -> PlayerChecks:
    """Call it once the experiment's own games have been played. A `claim` is put again only if one bot made it."""
    bots = [name for name in dict.fromkeys(base.players) if name != _RANDOM]
    if not wanted or not session.played:
        return PlayerChecks()
    if not bots:
        return PlayerChecks(all_random=True)

    own_games = session.played
    length = max(1.0, session.decisions / own_games)
    own_work = own_games * work_of_a_game(base.rules, base.players, length)
    allowance = max(_USUAL_ALLOWANCE * own_work, _LEAST_ALLOWANCE * min(1, own_games / _GAMES_THAT_EARN_IT))
    examiner = _Examiner(session, base, seed, length, min(own_games, _MOST_SEEDS), own_work / len(bots))
    checks = []
    for bot in bots:
        examiner.left = allowance / len(bots)
        for check in examiner.examine(bot, claim if len(set(base.players)) == 1 else None):
            if not session.interrupted:
                checks.append(check)
    return PlayerChecks(checks, session.played - own_games + examiner.watched, examiner.spent / own_work)


@define
class _Examiner:
    """`own_work` is what the experiment spent for each of its bots, and `length` its games' mean length.

    `left` is what remains of the allowance for the bot that is being examined.
    """

    session: Session
    base: Configuration
    seed: int
    length: float
    most_seeds: int
    own_work: float
    left: float = 0.0
    spent: float = 0.0
    watched: int = 0
    _seeds_used: int = 0

    def examine(self, bot: str, claim: Claim | None) -> Iterator[Check]:
        yield self._against_random(bot)
        yield self._breadth(bot)
        matches = list(self._challenges(bot))
        won = [match for match in matches if match.is_won(len(matches))]
        winner = max(won, key=lambda match: match.lead().value, default=None)
        yield _about_stronger_players(bot, matches, winner)
        if winner and claim:
            yield self._ask_again(claim, bot, winner.challenger)

    # ------------------------------------------------------------ the allowance

    def _work(self, players: Sequence[str]) -> float:
        return work_of_a_game(self.base.rules, players, self.length)

    def _work_of_a_seed(self, match: Match) -> float:
        return sum(self._work(config.players) for config in match.configs)

    def _affordable(self, work_of_a_seed: float, part: float) -> int:
        return int(part * self.left / work_of_a_seed)

    def _pay_for(self, work_of_a_seed: float, part: float, fewest: int, most: int) -> range:
        """Seeds that no other check has had. There are none if the fewest that would do are too dear."""
        count = self._affordable(work_of_a_seed, part)
        if fewest * work_of_a_seed <= _MOST_OF_AN_EXPERIMENT * self.own_work:
            count = max(count, fewest)
        count = min(count, most)
        if count < fewest or self.session.interrupted:
            return range(0)
        self.spent += count * work_of_a_seed
        self.left = max(0.0, self.left - count * work_of_a_seed)
        seeds = seeds_of(self.seed, count, skip=MOST_GAMES * 3 // 4 + self._seeds_used)
        self._seeds_used += count
        return seeds

    def _play(self, challenger: str, defender: str, part: float = _QUICK_PART) -> Match:
        match = Match(self.base, challenger, defender)
        seeds = self._pay_for(self._work_of_a_seed(match), part, FEWEST_SEEDS, self.most_seeds)
        if seeds:
            self.session.plan(len(seeds) * len(match.configs))
            match.play(self.session, seeds)
        return match

    # ------------------------------------------------------------ the checks

    def _against_random(self, bot: str) -> Check:
        match = self._play(bot, _RANDOM)
        verdict, summary = Verdict.UNSURE, f"could not tell whether `{bot}` beats `random`"
        if not match.games:
            return Check(bot, Subject.RANDOM, verdict, summary, _TOO_SMALL)
        if match.is_won():
            verdict, summary = Verdict.FINE, f"`{bot}` beats `random`"
        elif match.is_lost():
            verdict, summary = Verdict.DOUBT, f"`{bot}` does worse than `random`"
        elif match.rules_out_a_sound_win():
            verdict, summary = Verdict.DOUBT, f"`{bot}` does little or no better than `random`"
        return Check(bot, Subject.RANDOM, verdict, summary, str(match), match.facts())

    def _breadth(self, bot: str) -> Check:
        players = self.base.players
        work = self._work(players) + self.length * OF_A_MOVE_IN_PYTHON
        seeds = self._pay_for(work, _QUICK_PART, _FEWEST_WATCHED, _MOST_WATCHED)
        usage = OptionUsage(self.base.rules)
        for seed in seeds:
            if self.session.interrupted:
                break
            try:
                game = play_game(self.base.rules, players, seed, engine=self.session.runner.engine)
            except GameError:
                continue
            for decision, answer in decisions_of(game):
                if decision.player is not None and players[decision.player] == bot:
                    usage.note(decision, answer)
        self.watched += len(seeds)
        return _about_breadth(bot, usage, len(seeds))

    def _challenges(self, bot: str) -> Iterator[Match]:
        """By the best of the quick players, and by the deepest search that can be paid for."""
        quick = [name for name in [*self.base.rules.program.strategies, "greedy"] if name != bot]
        if quick:
            best, *others = quick
            for other in others:
                if self._play(other, best, _QUICK_PART / len(others)).lead().value > 0:
                    best = other
            if (match := self._play(best, bot)).games:
                yield match
        if self._deepest_search(bot):
            self._allow_for_longer_games()
        search = self._deepest_search(bot)
        if search and (match := self._play(search, bot, _SEARCH_PART)).games:
            yield match

    def _deepest_search(self, bot: str) -> str | None:
        for search in _SEARCHES:
            is_deeper = self._work([search]) >= _MUCH_DEEPER * self._work([bot])
            seeds = self._affordable(self._work_of_a_seed(Match(self.base, search, bot)), _SEARCH_PART)
            needed = FEWEST_SEEDS if search == _SEARCHES[-1] else _SEEDS_FOR_A_SEARCH
            if is_deeper and min(seeds, self.most_seeds) >= needed:
                return search
        return None

    def _allow_for_longer_games(self) -> None:
        """A bot that loses at once says little about how long a better player's games are."""
        shallowest = _SEARCHES[-1]
        seeds = self._pay_for(self._work([shallowest]), _QUICK_PART, fewest=1, most=_PILOT_GAMES)
        for ways in self.session.play([self.base.with_players([shallowest])], seeds):
            self.length = max(self.length, *(way.row[0].decisions for way in ways))

    def _ask_again(self, claim: Claim, bot: str, stronger: str) -> Check:
        work = claim.games_a_seed * self._work([stronger])
        seeds = self._pay_for(work, 1, FEWEST_SEEDS, max(claim.found.games, self.most_seeds))
        summary = f"could not tell whether `{stronger}` changes the answer"
        if stronger in claim.unknown_players:
            return Check(bot, Subject.ANSWER, Verdict.UNSURE, summary, "the changed game has no such strategy")
        if not seeds:
            return Check(bot, Subject.ANSWER, Verdict.UNSURE, summary, _TOO_SMALL)
        self.session.plan(len(seeds) * claim.games_a_seed)
        return claim.check(bot, stronger, seeds)


def _about_stronger_players(bot: str, matches: Sequence[Match], winner: Match | None) -> Check:
    if not matches:
        summary = f"could not tell whether a stronger player beats `{bot}`"
        return Check(bot, Subject.STRONGER, Verdict.UNSURE, summary, _TOO_SMALL)
    figures = {"matches": [match.facts() for match in matches]}
    if winner and winner.is_won_soundly(_STRICTNESS * len(matches)):
        summary = f"`{winner.challenger}` beats `{bot}` soundly"
        return Check(bot, Subject.STRONGER, Verdict.DOUBT, summary, str(winner), figures)
    evidence = "; ".join(map(str, matches))
    open_names = [f"`{match.challenger}`" for match in matches if not match.rules_out_a_sound_win()]
    if open_names:
        summary = f"could not tell whether {either(open_names)} beats `{bot}` soundly"
        return Check(bot, Subject.STRONGER, Verdict.UNSURE, summary, evidence, figures)
    names = either(f"`{match.challenger}`" for match in matches)
    summary = f"`{bot}` is not soundly beaten by {names}"
    if not any(match.challenger in _SEARCHES for match in matches):
        return Check(bot, Subject.STRONGER, Verdict.UNSURE, f"{summary}, but met no deeper search", evidence, figures)
    return Check(bot, Subject.STRONGER, Verdict.FINE, summary, evidence, figures)


def _about_breadth(bot: str, usage: OptionUsage, games: int) -> Check:
    cards = usage.cards()
    lines = usage.lines()
    if not games:
        summary = f"could not tell whether `{bot}` ignores much of the game"
        return Check(bot, Subject.BREADTH, Verdict.UNSURE, summary, _TOO_SMALL)
    figures = {"games": games, "ignored_cards": cards.ignored, "ignored_lines": lines.ignored}
    parts = [_spell(neglect, noun) for neglect, noun in ((cards, "card"), (lines, "menu line")) if neglect.ignored]
    taken = " and ".join(parts) or "nothing that is often on offer"
    evidence = f"in {plural(games, 'game')}, it passes over {taken}"
    if _is_much(cards) or _is_much(lines):
        return Check(bot, Subject.BREADTH, Verdict.DOUBT, f"`{bot}` ignores much of the game", evidence, figures)
    if not cards.judged and not lines.judged:
        summary = f"could not tell whether `{bot}` ignores much of the game"
        evidence = f"in {plural(games, 'game')}, no card or menu line was often on offer"
        return Check(bot, Subject.BREADTH, Verdict.UNSURE, summary, evidence, figures)
    return Check(bot, Subject.BREADTH, Verdict.FINE, f"`{bot}` uses most of what is on offer", evidence, figures)


def _is_much(neglect: Neglect) -> bool:
    """One alone may well be a bad option, such as passing."""
    return len(neglect.ignored) >= max(2, _MUCH_OF_THE_GAME * neglect.judged)


def _spell(neglect: Neglect, noun: str) -> str:
    names = neglect.ignored[:_MOST_NAMED]
    if len(neglect.ignored) > _MOST_NAMED:
        names.append(f"{len(neglect.ignored) - _MOST_NAMED} more")
    return f"{len(neglect.ignored)} of the {plural(neglect.judged, noun)} often on offer ({either(names, 'and')})"
