"""Seeded samples of programs, each played once on the reference."""

from collections import Counter
from functools import cache, cached_property

from attrs import frozen
from hypothesis import Phase, given, seed, settings

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Program

from . import comparison, constructs
from .comparison import Engine, Scene
from .shrinking import shrunk
from .writing import Case, cases, crowded_cases

_QUICK_SAMPLE_SIZE = 40

# The numbers of the samples that the slow tests use. A crowded one comes early, since it soon shows the rarest faults.
LONG_SAMPLES = (1, 20, *range(2, 20))
LONG_SAMPLE_SIZE = 250
_CROWDED_SAMPLES = (19, 20)


def drawn(number: int, count: int) -> list[Case]:
    """The sample of this number. Its first cases are the same whatever the count."""
    found: list[Case] = []

    @seed(number)
    @settings(max_examples=count + 1, phases=[Phase.generate], database=None, deadline=None)
    @given(crowded_cases if number in _CROWDED_SAMPLES else cases)
    def collect(case: Case) -> None:
        found.append(case)

    collect()
    return found[1:]  # every sample begins with the same one, the simplest


@frozen(slots=False)
class Trial:
    """A case, and what the reference makes of it."""

    case: Case

    @cached_property
    def program(self) -> Program | None:
        """None if the script does not pass `check`."""
        try:
            return comparison.checked(self.case)
        except RulesError:
            return None

    @cached_property
    def _reference(self) -> tuple[list[Scene], Counter[str]]:
        if not self.program:
            return [], Counter()
        run = comparison.ReferenceRun(self.program, self.case.answers)
        return run.scenes, constructs.counted(run.noted)

    @property
    def scenes(self) -> list[Scene]:
        return self._reference[0]

    @property
    def ran(self) -> Counter[str]:
        return self._reference[1]

    @property
    def is_played_out(self) -> bool:
        """Whether the game came to one of its endings, with no error, before it grew too long."""
        return bool(self.scenes) and self.scenes[-1].moment in ("finished", "unfinished")

    def difference(self, *engines: Engine) -> str | None:
        """Where the first of these engines to differ from the reference does so."""
        if not self.program:
            return None
        rules = comparison.rules_of(self.program)
        found = (comparison.first_difference(self.scenes, engine(rules, self.case.answers)) for engine in engines)
        return next(filter(None, found), None)

    def report(self, *engines: Engine) -> str:
        """The difference, in a script that has been cut down to show it."""

        def difference_in(script: str) -> str | None:
            return Trial(Case(script, self.case.answers)).difference(*engines)

        script = shrunk(self.case.script, lambda script: "game " in script and bool(difference_in(script)))
        return f"{script}\nWith the answers {self.case.answers.hex()}:\n{difference_in(script)}"


@cache
def quick_sample() -> list[Trial]:
    return [Trial(case) for case in drawn(0, _QUICK_SAMPLE_SIZE)]
