"""What came of a course of training, in sentences and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import asdict, frozen

from rulebender.dsl.diagnostics import plural
from rulebender.workbench.lab.results.findings import as_json
from rulebender.workbench.lab.statistics.matches import Match
from rulebender.workbench.training.course import Course
from rulebender.workbench.training.preferences import Preference, most_telling

_FAVOURED = 10
_SHUNNED = 6


@frozen
class Report:
    file: str
    course: Course
    preferences: Sequence[Preference]
    matches: Sequence[Match]

    def lines(self) -> Iterator[str]:
        yield f"Trained {self.file} on {plural(self.course.experience.games, 'game')} against itself."
        yield from self.cautions()
        favoured = [each for each in self.preferences if each.weight > 0]
        shunned = [each for each in reversed(self.preferences) if each.weight < 0]
        yield from _section("It has learnt to prefer", most_telling(favoured, _FAVOURED))
        yield from _section("It has learnt to avoid", most_telling(shunned, _SHUNNED))
        if not self.preferences:
            yield "\nIt takes no option clearly more or less often than a random player would."
        yield from _section("Playing alone, with no search", map(str, self.matches))
        yield f"\nName it in --players as {self.file}, or as mcts:{self.file} to let it guide a search."

    def cautions(self) -> Iterator[str]:
        experience = self.course.experience
        if self.course.was_hurried:
            yield "The time ran out before the usual work was done, so this seed may not give this player again."
        if self.course.used_score:
            yield "At first nearly all games ended with the same payoffs, so `score` was used to get it started."
        if not experience.outcomes:
            yield "No game came to an end with payoffs, so there was nothing to learn from."
        elif experience.payoffs_hardly_differ:
            yield "Nearly all games ended with the same payoffs, so it had little to learn from. A `score` may help."
        if experience.first_failure:
            command = f"`rulebender test {experience.first_failure.name}` looks for the cause"
            yield f"The rules failed in {plural(experience.failures, 'game')}, which taught it nothing: {command}."
        for match in self.matches:
            if match.is_lost():
                yield f"It is weaker than `{match.defender}`. More --minutes may help."
            elif match.defender == "random" and not match.is_won():
                yield "It has not been shown to be better than `random`."

    def facts(self) -> dict[str, Any]:
        experience = self.course.experience
        return {
            "file": self.file,
            "games": experience.games,
            "decisions": experience.decisions,
            "errors": experience.failures,
            "used_score": self.course.used_score,
            "repeatable": not self.course.was_hurried,
            "cautions": list(self.cautions()),
            "preferences": [asdict(each) for each in self.preferences],
            "matches": [as_json(match.facts()) for match in self.matches],
        }


def _section(title: str, items: Iterator[object]) -> Iterator[str]:
    lines = [f"  {item}" for item in items]
    if lines:
        yield f"\n{title}:"
        yield from lines
