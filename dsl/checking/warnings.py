"""What is allowed but is probably a mistake: parts that nothing uses, and code that can never run.

A false alarm teaches authors to ignore the true ones, so each warning is given only where it is certain. A use in a
test counts as a use.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from rulebender.dsl.checking.statements import falls_through
from rulebender.dsl.diagnostics import Diagnostic, Problems, Severity
from rulebender.dsl.program import Deck, Hook, ListOf, Program, Routine, ZoneOf, describe, tree as t
from rulebender.dsl.source import Span

_CALLED_FROM_OUTSIDE = ("score", "trigger_rank", "trigger_chooser", "replacement_chooser", "resolve_trigger")


def warnings(program: Program, used_elsewhere: Collection[str] = ()) -> list[Diagnostic]:
    """The warnings of a program without errors. `used_elsewhere` are words of other games that share its files.

    The author of an expansion is not warned about the bundled game that it imports.
    """
    survey = _Survey(program, used_elsewhere)
    found = [*survey.idle_hooks(), *survey.dead_lines(), *survey.unused_locals()]
    if program.main:
        found += [*survey.never_run(), *survey.unused_names(), *survey.cards_never_made()]
    problems = Problems()
    problems.found = [warning for warning in found if warning.span and is_authors(program, warning.span)]
    return problems.in_order()


def is_authors(program: Program, span: Span) -> bool:
    """Whether a place is in the files being worked on, rather than built in or in a game that they import."""
    path, entry = PurePosixPath(span.source.path), PurePosixPath(program.files.entry)
    bundled = (PurePosixPath(game).parent for game in program.files.games.values())
    return span.source.path in program.files.contents and all(
        entry.is_relative_to(folder) for folder in bundled if path.is_relative_to(folder)
    )


def _roots(program: Program) -> Iterator[Routine]:
    """The code that can run without being called by name."""
    yield from [program.main] if program.main else []
    for kind in program.kinds_with_parts():
        yield from (*kind.implementations.values(), *kind.abilities.values(), *(hook.routine for hook in kind.hooks))
        yield from [kind.namer] if kind.namer else []
    yield from (hook.routine for hook in program.hooks)
    yield from (invariant.routine for invariant in program.invariants.values())
    yield from (*program.legality, *program.unsound, *program.metrics.values())
    yield from (routine for test in program.tests.values() for step in test.steps for routine in step.routines)
    for name, routine in program.routines.items():
        if name in _CALLED_FROM_OUTSIDE or program.styles.get(name, {}).get("shown"):
            yield routine


def _warning(span: Span, message: str, hint: str = "") -> Diagnostic:
    heading = span.text.partition("\n")[0].rstrip()
    return Diagnostic(Span(span.source, span.start, span.start + len(heading)), message, hint, Severity.WARNING)


class _Survey:
    def __init__(self, program: Program, used_elsewhere: Collection[str]) -> None:
        self.program, self.elsewhere, self.kinds = program, used_elsewhere, program.kinds_with_parts()
        self.code = {routine: list(t.walk((routine, routine.says))) for routine in program.all_routines()}
        self.nodes = [node for nodes in self.code.values() for node in nodes]
        self.named = {id(declared) for _, declared in program.references}
        self.reached = self._reach(_roots(program))

    def _calls(self, routine: Routine) -> Iterator[Routine]:
        for node in self.code.get(routine, ()):
            if isinstance(node, t.Call) and node.how != "onward":
                yield node.routine
            elif isinstance(node, t.Perform):
                yield node.ability

    def _reach(self, roots: Iterable[Routine]) -> set[Routine]:
        """An ability is a root only for its wording: it is reached when something performs it."""
        waiting = [*roots, *(routine for name, routine in self.program.routines.items() if name in self.elsewhere)]
        reached = {routine for routine in waiting if routine.role != "ability" or routine.name in self.elsewhere}
        while waiting:
            new = set(self._calls(waiting.pop())) - reached
            reached |= new
            waiting += new
        return reached

    def _hooks(self) -> Iterator[Hook]:
        yield from self.program.hooks
        yield from (hook for kind in self.kinds for hook in kind.hooks)
        yield from (hook for node in self.nodes if isinstance(node, t.Lasting) for hook in node.hooks)

    def idle_hooks(self) -> Iterator[Diagnostic]:
        zones = [field for kind in self.kinds for field in kind.fields.values() if field.in_play]
        in_play = {zone.type.item for zone in zones if isinstance(zone.type, ZoneOf)}
        in_play |= {self.program.kinds[name] for name in ("Game", "Player", "Cell")}
        for kind in self.kinds if self.program.main else ():
            if kind.hooks and not any(kind.is_a(other) or other.is_a(kind) for other in in_play):
                message = f"this hook can never fire: no zone that is `in play` holds {describe(kind)}"
                hint = "mark its zone `in play`, or put it in an `until` or `once` block inside an `on`"
                yield from (_warning(hook.routine.span, message, hint) for hook in kind.hooks if not hook.about)

    def never_run(self) -> Iterator[Diagnostic]:
        for hook in self._hooks():
            if hook.target not in self.reached:
                verb = "reads" if hook.timing == "modify" else "runs"
                yield _warning(hook.routine.span, f"this hook can never fire: nothing {verb} `{hook.target.name}`")
        for invariant in self.program.invariants.values():
            if invariant.target and invariant.target not in self.reached:
                message = f"this invariant is never checked: nothing runs `{invariant.target.name}`"
                yield _warning(invariant.routine.span, message)
        for kind in self.kinds:
            for ability, routine in kind.implementations.items():
                if ability not in self.reached:
                    yield _warning(routine.span, f"this can never run: nothing calls the ability `{ability.name}`")
        called = {callee for routine in self.code for callee in self._calls(routine) if callee is not routine}
        for name, routine in self.program.routines.items():
            if routine not in self.reached and routine not in called:
                yield _warning(routine.span, f"the {routine.role} `{name}` is never used")

    def unused_names(self) -> Iterator[Diagnostic]:
        program = self.program
        ended = {node.ending for node in self.nodes if isinstance(node, t.End)}
        for name, ending in program.enums["Ending"].members.items():
            if ending not in ended and name not in self.elsewhere:
                yield _warning(ending.span, f"the game never ends with `{name}`")
        for name, param in program.params.items():
            if name != "player_count" and self._unused(name, param):
                yield _warning(param.span, f"the param `{name}` is never used, so setting it changes nothing")
        for kind in self.kinds:
            for name, field in kind.fields.items():
                if field.role != "printed" and self._unused(name, field):
                    yield _warning(field.span, f"the {field.role} `{name}` is never used")

    def _unused(self, name: str, declared: object) -> bool:
        return id(declared) not in self.named and name not in self.elsewhere

    def cards_never_made(self) -> Iterator[Diagnostic]:
        program = self.program
        # Any card of a deck param's kind can be brought to a game in a deck list.
        dealt = {param.type.item for param in program.params.values() if isinstance(param.type, ListOf)}
        dealt |= {node.kind for node in self.nodes if isinstance(node, t.Every) and node.printed}
        decks = (declared for _, declared in program.references if isinstance(declared, Deck))
        listed = {design for deck in set(decks) for design in deck.designs}
        for name, design in program.designs.items():
            if design not in listed and dealt.isdisjoint(design.kind.lineage()) and self._unused(name, design):
                hint = f"put it in a deck, or `create every printed {design.kind.name}`"
                yield _warning(design.span, f'"{design.span.text.strip(chr(34))}" never comes into a game', hint)

    def dead_lines(self) -> Iterator[Diagnostic]:
        blocks = [routine.body for routine in self.code] + [hook.routine.body for hook in self._hooks()]
        for node in self.nodes:
            match node:
                case t.If():
                    blocks += [*(body for _, body in node.branches), node.otherwise]
                case t.For() | t.Repeat() | t.While() | t.AtOnce() | t.Option():
                    blocks.append(node.body)
        for block in blocks:
            for line, following in pairwise(block):
                if not falls_through((line,)):
                    yield _warning(following.span, f"this can never run: nothing gets past line {line.span.line}")
                    break

    def unused_locals(self) -> Iterator[Diagnostic]:
        # A name for what was just created costs nothing, and often explains it.
        lets = (node for node in self.nodes if isinstance(node, t.Let) and not isinstance(node.value, t.Create))
        for local in (let.local for let in lets):
            if not local.used and not local.name.startswith("_"):
                yield _warning(local.span, f"`{local.name}` is never used")
