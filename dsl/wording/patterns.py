"""A hook's brackets and condition, shared out between the nouns of its trigger and an "if" that follows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from attrs import define

from rulebender.dsl.program import INT, Hook, Kind, Local, tree as t
from rulebender.dsl.wording import conditions, english, groups, nouns
from rulebender.dsl.wording.english import Noun
from rulebender.dsl.wording.says import Wording
from rulebender.dsl.wording.voice import ANY_AMOUNT, THAT_AMOUNT, Voice


@define
class Pattern:
    """`tests` are what the nouns cannot say. `narrowed` are the parameters that must match something."""

    voice: Voice
    hook: Hook
    wording: Wording
    tests: list[t.Expression]
    narrowed: list[Local]

    def unmentioned(self) -> str:
        """Words for the parameters that matter here, but that the `says` leaves out."""
        pairs = zip(self.wording.routine.parameters, self.hook.routine.parameters, strict=True)
        left = [own for theirs, own in pairs if own in self.narrowed and not self.wording.mentions(theirs)]
        joints = ("for" if self.voice.is_player(own.type) else "with" for own in left)
        said = (nouns.noun(self.voice, t.Get(own.span, own.type, own)).text for own in left)
        return "".join(f" {joint} {text}" for joint, text in zip(joints, said, strict=True))

    def condition(self) -> str:
        return conditions.all_of(self.voice, self.tests)


@contextmanager
def matching(voice: Voice, hook: Hook, many: bool = False) -> Iterator[Pattern]:
    """Within this, the hooked effect's `says` speaks of what the hook matches: "an Attack", or if `many`, "Attacks"."""
    voice.adopt(hook.routine)
    parameters, worded = hook.routine.parameters, hook.target.worded
    tests = [test for test in conditions.conjuncts(hook.routine.guard) if not _goes_unsaid(voice, test, parameters)]
    narrowed = []
    for local in parameters:
        if same := next((test for test in tests if _equated(test, local, parameters)), None):
            voice.meanings[local] = _equated(same, local, parameters) or ANY_AMOUNT
            tests.remove(same)
            narrowed.append(local)
        elif local.type is INT:
            voice.meanings[local] = ANY_AMOUNT
        else:
            described = groups.Group(voice, getattr(local.type, "item", local.type))
            left = [test for test in tests if not described.absorb(local, test)]
            if len(left) < len(tests):
                narrowed.append(local)
            tests, voice.meanings[local] = left, partial(_introduced, described, local, many)
    with voice.inside(worded.parameters, tuple(t.Get(own.span, own.type, own) for own in parameters)):
        yield Pattern(voice, hook, Wording(voice, worded), tests, narrowed)
    for local in parameters:
        if voice.meanings[local] is ANY_AMOUNT:
            voice.meanings[local] = THAT_AMOUNT
        elif callable(voice.meanings[local]):
            voice.meanings[local] = voice.that(local.type)


def _introduced(described: groups.Group, local: Local, many: bool) -> Noun:
    voice = described.voice
    if described.type is not local.type and not isinstance(local.type, Kind):
        return Noun(described.several(), plural=True)
    voice.meanings[local] = english.THEM if many else voice.that(described.type)
    if many and voice.is_player(local.type):
        voice.meanings[local] = voice.that(local.type)
        return Noun(described.one("each"))
    return Noun(described.several(), plural=True) if many else Noun(described.one())


def _equated(test: t.Expression, local: Local, parameters: tuple[Local, ...]) -> t.Expression | None:
    """What the parameter must be, if the test says so in terms of nothing else that was passed."""
    match test:
        case t.Apply(name="==" | "same design", arguments=(t.Get(local=left), other)) if left is local:
            passed = any(isinstance(node, t.Get) and node.local in parameters for node in t.walk(other))
            return None if passed else other
    return None


def _goes_unsaid(voice: Voice, test: t.Expression, parameters: tuple[Local, ...]) -> bool:
    """ "When you draw cards" already means more than none."""
    match test:
        case t.Apply(name=">", arguments=(t.Get(local=local), t.Const(value=0))):
            return local in parameters
    known = voice.constant(test)
    return bool(known and known.value)
