"""What is allowed but is probably a mistake: parts that nothing uses, and code that can never run.

A false alarm teaches authors to ignore the true ones, so each warning is given only where it is certain. A use in a
test counts as a use.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from rulebender.dsl.checking import card_hints, taken_words
from rulebender.dsl.diagnostics import Diagnostic, Problems, Severity
from rulebender.dsl.program import (
    CallMode,
    Deck,
    Declared,
    Design,
    FieldRole,
    Hook,
    ListOf,
    Program,
    Role,
    Routine,
    Timing,
    Type,
    ZoneOf,
    describe,
    tree as t,
)
from rulebender.dsl.program.program import code_of
from rulebender.dsl.secrets import secrets_of
from rulebender.dsl.source import Span


def warnings(program: Program, used_elsewhere: Collection[str] = ()) -> list[Diagnostic]:
    """The warnings of a program without errors. `used_elsewhere` are words of other games that share its files.

    The author of an expansion is not warned about the bundled game that it imports.
    """
    survey = _Survey(program, used_elsewhere)
    found = [*survey.dead_lines(), *survey.unused_locals(), *taken_words.warnings(program)]
    found += card_hints.warnings(program)
    # A file of parts has no `game`, and whatever it declares may be used by a game that imports it.
    if program.main:
        found = [
            *survey.hooks_never_in_play(),
            *found,
            *survey.waiting_in_vain(),
            *survey.unused_routines(),
            *survey.unused_names(),
            *survey.cards_never_made(),
        ]
    problems = Problems()
    problems.found = [warning for warning in found if warning.span and is_authors(program, warning.span)]
    problems.found += program.doubts
    problems.found += unfair_guesses(program)  # wherever they show, since the author's card may be the cause
    return problems.in_order()


def unfair_guesses(program: Program) -> list[Diagnostic]:
    """Where a bot's guess cannot hide all that its player does not know."""
    return [_warning(flaw.span, flaw.message, flaw.hint) for flaw in secrets_of(program).flaws_in_order()]


def is_authors(program: Program, span: Span) -> bool:
    """Whether a place is in the files being worked on, rather than built in or in a game that they import."""
    if span.source.path not in program.files.contents:
        return False
    path = PurePosixPath(span.source.path)
    entry = PurePosixPath(program.files.entry)
    for game in program.files.games.values():
        folder = PurePosixPath(game).parent
        if path.is_relative_to(folder) and not entry.is_relative_to(folder):
            return False
    return True


def _warning(span: Span, message: str, hint: str = "") -> Diagnostic:
    """A warning that marks only the first line of what it is about."""
    heading = span.text.partition("\n")[0].rstrip()
    return Diagnostic(Span(span.source, span.start, span.start + len(heading)), message, hint, Severity.WARNING)


class _Survey:
    """What is in a program, and what of it can be reached. Each public method gives one sort of warning."""

    def __init__(self, program: Program, used_elsewhere: Collection[str]) -> None:
        self.program = program
        self.used_elsewhere = used_elsewhere
        self.kinds = program.kinds_with_parts()
        self.code = dict(code_of(program))
        self.code |= {routine: list(t.walk((routine, routine.says))) for routine in program.components.routines()}
        self.nodes: list[t.Node] = []
        for nodes in self.code.values():
            self.nodes += nodes
        self.callees = {routine: set(self._callees(routine)) for routine in self.code}
        self.referred_to = {declared for _, declared in program.references}
        self.reached = self._reach()

    def _callees(self, routine: Routine) -> Iterator[Routine]:
        for node in self.code.get(routine, ()):
            if isinstance(node, t.Call) and node.how is not CallMode.ONWARD:
                yield node.routine
            elif isinstance(node, t.Perform):
                yield node.ability

    def _roots(self) -> list[Routine]:
        """The code that can run without being called by name."""
        program = self.program
        roots = [*program.entry_points(), *program.checks(), *program.components.routines()]
        for kind in self.kinds:
            roots += kind.abilities.values()
            if kind.namer:
                roots.append(kind.namer)
        for name, routine in program.routines.items():
            hints = program.styles.get(name, {})
            is_for_tools = name == "score" or hints.get("shown", hints.get("prominent"))
            if is_for_tools or name in self.used_elsewhere:
                roots.append(routine)
        return roots

    def _reach(self) -> set[Routine]:
        """An ability is a root only for what its `says` calls. It is reached itself when something performs it."""
        waiting = self._roots()
        reached = {root for root in waiting if root.role is not Role.ABILITY or root.name in self.used_elsewhere}
        while waiting:
            new = self.callees.get(waiting.pop(), set()) - reached
            reached |= new
            waiting += new
        return reached

    def _all_hooks(self) -> list[Hook]:
        hooks = self.program.standing_hooks()
        for node in self.nodes:
            if isinstance(node, t.Lasting):
                hooks += node.hooks
        return hooks

    def _is_unused(self, name: str, declared: Declared) -> bool:
        return declared not in self.referred_to and name not in self.used_elsewhere

    # ------------------------------------------------------------ code that can never run

    def hooks_never_in_play(self) -> Iterator[Diagnostic]:
        in_play = {self.program.kinds[name] for name in ("Game", "Player", "Cell")}
        for kind in self.kinds:
            for field in kind.fields.values():
                if field.in_play and isinstance(field.type, ZoneOf):
                    in_play.add(field.type.item)

        hint = "mark its zone `in play`, or put it in an `until` or `once` block inside an `on`"
        for kind in self.kinds:
            if not kind.hooks or any(kind.is_a(other) or other.is_a(kind) for other in in_play):
                continue
            message = f"this hook can never fire: no zone that is `in play` holds {describe(kind)}"
            for hook in kind.hooks:
                if not hook.about and not hook.roams:  # those act wherever the thing is
                    yield _warning(hook.routine.span, message, hint)

    def waiting_in_vain(self) -> Iterator[Diagnostic]:
        """The hooks, invariants and `on` blocks that wait for something which nothing runs."""
        for hook in self._all_hooks():
            if hook.target not in self.reached and not hook.target.built_in:
                verb = "reads" if hook.timing is Timing.MODIFY else "runs"
                yield _warning(hook.routine.span, f"this hook can never fire: nothing {verb} `{hook.target.name}`")
        for invariant in self.program.invariants.values():
            if invariant.target and invariant.target not in self.reached:
                message = f"this invariant is never checked: nothing runs `{invariant.target.name}`"
                yield _warning(invariant.routine.span, message)
        for kind in self.kinds:
            for ability, routine in kind.implementations.items():
                if ability not in self.reached:
                    yield _warning(routine.span, f"this can never run: nothing calls the ability `{ability.name}`")

    def dead_lines(self) -> Iterator[Diagnostic]:
        blocks = [routine.body for routine in self.code]
        for node in self.nodes:
            if isinstance(node, t.Statement):
                blocks += t.blocks_in(node)
        for block in blocks:
            for line, following in pairwise(block):
                if not t.falls_through((line,)):
                    yield _warning(following.span, f"this can never run: nothing gets past line {line.span.line}")
                    break

    # ------------------------------------------------------------ what is never used

    def unused_routines(self) -> Iterator[Diagnostic]:
        """Only the top of an unused chain is named. What it calls may be fine once it is put to use."""
        called: set[Routine] = set()
        for caller, callees in self.callees.items():
            called |= callees - {caller}
        for name, routine in self.program.routines.items():
            if routine not in self.reached and routine not in called:
                yield _warning(routine.span, f"the {routine.role} `{name}` is never used")

    def unused_names(self) -> Iterator[Diagnostic]:
        ended_with = {node.ending for node in self.nodes if isinstance(node, t.End)}
        for name, ending in self.program.enums["Ending"].members.items():
            if ending not in ended_with and name not in self.used_elsewhere:
                yield _warning(ending.span, f"the game never ends with `{name}`")
        for name, param in self.program.params.items():
            if name != "player_count" and self._is_unused(name, param):
                yield _warning(param.span, f"the param `{name}` is never used, so setting it changes nothing")
        for kind in self.kinds:
            for name, field in kind.fields.items():
                if field.role is not FieldRole.PRINTED and self._is_unused(name, field):
                    yield _warning(field.span, f"the {field.role} `{name}` is never used")

    def unused_locals(self) -> Iterator[Diagnostic]:
        for node in self.nodes:
            # A name for what was just created costs nothing, and often explains it.
            if not isinstance(node, t.Let) or isinstance(node.value, t.Create):
                continue
            if not node.local.used and not node.local.name.startswith("_"):
                yield _warning(node.local.span, f"`{node.local.name}` is never used")

    def cards_never_made(self) -> Iterator[Diagnostic]:
        # Any card of a deck param's kind can be brought to a game in a deck list.
        dealt_whole: set[Type] = set()
        for param in self.program.params.values():
            if isinstance(param.type, ListOf):
                dealt_whole.add(param.type.item)
        dealt_whole.update(node.kind for node in self.nodes if isinstance(node, t.Every) and node.printed)
        in_decks: set[Design] = set()
        for declared in self.referred_to:
            if isinstance(declared, Deck):
                in_decks.update(declared.designs)

        for name, design in self.program.designs.items():
            if design in in_decks or not dealt_whole.isdisjoint(design.kind.lineage()):
                continue
            if self._is_unused(name, design):
                as_written = design.span.text.strip('"')
                hint = f"put it in a deck, or `create every printed {design.kind.name}`"
                yield _warning(design.span, f'"{as_written}" never comes into a game', hint)
