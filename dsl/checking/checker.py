"""From a game's files to a checked program.

Declarations may come in any order, so they are taken in rounds: types, then what has a type, then cards, and last the
code, when every name is known.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from rulebender.dsl import limits
from rulebender.dsl.checking import hooks, kinds, params, routines, scenarios
from rulebender.dsl.checking.scope import Context, scope_of
from rulebender.dsl.checking.statements import Statements
from rulebender.dsl.checking.styles import style
from rulebender.dsl.diagnostics import Diagnostic, Problems, RulesError, place
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.imports import Loader, prelude
from rulebender.dsl.program import INT, UNKNOWN, Deck, Design, Enum, Grid, Kind, Param, Program, Role, Routine, describe
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.settings.deck_lists import fill, read_deck
from rulebender.dsl.source import Span

N = TypeVar("N", bound=s.Node)
Named = TypeVar("Named", s.Routine, s.Param, s.Deck, s.Ending, s.Invariant, s.Metric, s.Test)


def check(game: str | Path | Files, *, tests: bool = True) -> Program:
    """The checked program of a bundled name, a path or some files. Raises `RulesError` with every error."""
    program, problems = examine(game if isinstance(game, Files) else Files.of(game), tests=tests)
    problems.raise_any()
    return program


@building_trees()
def examine(files: Files, *, tests: bool = True) -> tuple[Program, Problems]:
    """As much of a program as can be made out, and its errors. Only a program without errors can be run."""
    program, problems = Program(files), Problems()
    loader = Loader(files, problems, tests)
    loader.load(files.entry)
    program.sources = list(loader.sources.values())
    if loader.complete:
        try:
            _Checker(Context(program, problems, loader.lost), loader.declarations).run()
        except RulesError as error:
            problems.found += error.diagnostics
        except RecursionError:
            problems.error(
                None, "values are defined in terms of one another too deeply", "give them types with `gives`"
            )
    return program, problems


class _Checker:
    def __init__(self, context: Context, declarations: list[s.Node]) -> None:
        self.context, self.program = context, context.program
        self.replacing = {id(node.declaration) for node in declarations if isinstance(node, s.Replace)}
        self.nodes = [node.declaration if isinstance(node, s.Replace) else node for node in declarations]
        self.members: list[tuple[Kind, s.Block]] = []

    def all(self, type_: type[N]) -> Iterator[N]:
        return (node for node in self.nodes if isinstance(node, type_))

    def admit(self, node: s.Node, span: Span, name: str, earlier: Span | None) -> bool:
        """Whether a declaration may take its name."""
        if earlier and id(node) not in self.replacing:
            replaceable = not isinstance(node, s.Kind | s.Enum | s.Grid | s.Field)
            where = "built in" if earlier.source is prelude() else f"already declared at {place(earlier)}"
            self.context.error(span, f"{name} is {where}", "write `replace` before it to replace it" * replaceable)
            return False
        if not earlier and id(node) in self.replacing and name.strip('`"') not in self.context.lost:
            self.context.error(span, f"there is no earlier {name} to replace")
        return True

    def latest(self, type_: type[Named]) -> dict[str, Named]:
        found: dict[str, Named] = {}
        for node in self.all(type_):
            name = node.name.text if isinstance(node.name, s.String) else node.name.name
            if self.admit(node, node.name.span, f"`{name}`", found[name].name.span if name in found else None):
                found[name] = node
        return found

    def run(self) -> None:
        context, program = self.context, self.program
        self.types()
        main = self.header()
        decks = self.latest(s.Deck)
        for name, deck in decks.items():
            program.decks[name] = Deck(name, deck.name.span, context.kind(deck.kind) or program.kinds["Thing"])
        for param in self.latest(s.Param).values():
            program.params[param.name.name] = params.declare(context, param)
        self.grids()
        for kind, members in self.members:
            kinds.declare_members(context, kind, members)
        self.game_names()
        cards = self.cards()
        bodies = self.signatures()
        for kind, members in self.members:
            kinds.set_defaults(context, kind, members)
        for card in cards:
            card.print()
        for name, deck in decks.items():
            self.deck(program.decks[name], deck)
        for finish in bodies:
            finish()
        for game, routine in main:
            routine.body = Statements(scope_of(context, routine)).block(game.body)
        for kind, members in self.members:
            kinds.check_code(context, kind, members)
        for card in cards:
            card.finish()
        self.conditions()
        for finish in context.last:
            finish()
        for part in context.parts.values():
            kinds.check_complete(context, part)

    def types(self) -> None:
        context, program = self.context, self.program
        declared: dict[str, s.Kind] = {}
        for node in self.nodes:
            if isinstance(node, s.Kind) or (isinstance(node, s.Enum) and not node.extends):
                word, span = node.name.name, node.name.span
                earlier = program.kinds.get(word) or program.enums.get(word)
                if not self.admit(node, span, f"`{word}`", earlier.span if earlier else None):
                    continue
                if isinstance(node, s.Kind):
                    program.kinds[word], declared[word] = Kind(word, span), node
                else:
                    program.enums[word] = Enum(word, span)
        for listed in sorted(self.all(s.Enum), key=lambda listed: listed.extends):
            if enum := program.enums.get(word := listed.name.name):
                for member in listed.members:
                    params.add_member(context, enum, member)
            else:
                context.unknown(listed.name.span, word, f"there is no enum named `{word}`", program.enums)
        for ending in self.latest(s.Ending).values():
            params.add_member(context, program.enums["Ending"], ending.name).says = (
                ending.says.text if ending.says else ""
            )
        for word, kind_node in declared.items():
            self.descend(program.kinds[word], kind_node)
        self.members = [(program.kinds[word], kind_node.members) for word, kind_node in declared.items()]
        self.members += [(kind, more.members) for more in self.all(s.Extend) if (kind := context.kind(more.name))]
        self.members.append((program.kinds["Game"], tuple(self.all(s.Field))))
        self.members.sort(key=lambda pair: len(list(pair[0].lineage())))

    def descend(self, kind: Kind, node: s.Kind) -> None:
        thing = self.program.kinds["Thing"]
        parent = (node.parent and self.context.kind(node.parent)) or thing
        if node.parent and (parent.is_a(kind) or parent.name in ("Game", "Player")):
            hint = "use `each player:`" * (parent.name == "Player")
            self.context.error(node.parent.span, f"`{kind.name}` cannot be {describe(parent)}", hint)
            parent = thing
        elif node.parent and len(list(parent.lineage())) > limits.NESTING:
            self.context.error(node.parent.span, f"kinds are nested over the limit of {limits.NESTING} here")
            parent = thing
        kind.parent = None if kind is thing else parent
        if says := node.says:
            self.context.last.append(partial(kinds.check_wording, self.context, kind, says))

    def header(self) -> list[tuple[s.Game, Routine]]:
        program, mains = self.program, []
        for node in self.all(s.Game):
            if self.admit(node, node.title.span, "`game`", program.main.span if program.main else None):
                program.title, program.seats = node.title.text, (node.fewest, node.most)
                program.main = Routine("game", node.span, Role.GAME, replaces=program.main)
                mains.append((node, program.main))
                if not 1 <= node.fewest <= node.most <= limits.PLAYERS:
                    self.context.error(node.title.span, f"a game is for 1 to {limits.PLAYERS} players")
        if program.main and program.seats[0] != program.seats[1]:
            count = Param("player_count", program.main.span, INT, program.seats[0], bounds=program.seats)
            program.params[count.name] = count
        return mains

    def grids(self) -> None:
        for node in self.all(s.Grid):
            word, kind = node.name.name, self.context.kind(node.kind)
            if kind and not kind.is_a(self.program.kinds["Cell"]):
                self.context.error(node.kind.span, "a grid is made of cells", f"declare `kind {kind.name} is Cell`")
            if not 1 <= node.columns * node.rows <= limits.GRID_CELLS:
                self.context.error(node.span, f"a grid has from 1 to {limits.GRID_CELLS:,} cells, which is the limit")
            for flag in node.flags:
                if flag.name != "diagonal":
                    self.context.error(flag.span, f"a grid cannot be `{flag.name}`", "it can be `diagonal`")
            earlier = self.program.grids.get(word)
            if self.admit(node, node.name.span, f"`{word}`", earlier.span if earlier else None):
                kind = kind or self.program.kinds["Cell"]
                self.program.grids[word] = Grid(word, node.name.span, kind, node.columns, node.rows, bool(node.flags))
                self.context.last.append(partial(kinds.check_printed, self.context, Design(word, node.kind.span, kind)))

    def game_names(self) -> None:
        """Fields of the game, params, grids and decks are all named bare, so no two may be alike."""
        program, seen = self.program, set()
        for group in (program.kinds["Game"].fields, program.params, program.grids, program.decks):
            for word, declared in group.items():
                if word in seen or word in ("players", "true", "false", "none", "seed"):
                    self.context.problems.error(declared.span, f"`{word}` is already the name of something else")
                seen.add(word)
        player = Design("", program.kinds["Player"].span, program.kinds["Player"])
        self.context.last.append(partial(kinds.check_printed, self.context, player))

    def cards(self) -> list[kinds.Card]:
        cards = []
        for declaration in self.nodes:
            for node in self.sheet(declaration) if isinstance(declaration, s.Sheet) else [declaration]:
                if isinstance(node, s.Card) and (kind := self.context.kind(node.kind)):
                    cards.append(card := kinds.Card(self.context, node, kind))
                    for design, _ in card.designs:
                        earlier = self.program.designs.get(design.name)
                        # A replacing sheet may also bring new cards.
                        if (not earlier and declaration is not node) or self.admit(
                            declaration, design.span, f'"{design.name}"', earlier.span if earlier else None
                        ):
                            self.program.designs[design.name] = design
                elif isinstance(node, s.Card):
                    self.context.lost.add(node.name.text)
        return cards

    def sheet(self, node: s.Sheet) -> list[s.Card]:
        from rulebender.dsl.checking.sheet_rows import read_sheet

        try:
            return read_sheet(self.context, node)
        except RulesError as error:
            self.context.problems.found += error.diagnostics
            return []

    def signatures(self) -> list[Callable[[], None]]:
        """Declares the effects and values, and gives what is left to do for each."""
        context, bodies = self.context, []
        for count, node in enumerate(self.all(s.Routine)):
            if count > limits.ROUTINES:
                raise RulesError(
                    [Diagnostic(node.name.span, f"this is over the limit of {limits.ROUTINES:,} effects and values")]
                )
            earlier = self.program.routines.get(node.name.name)
            routine = routines.signature(context, node)
            if self.admit(node, node.name.span, f"`{routine.name}`", earlier.span if earlier else None):
                self.program.routines[routine.name], routine.replaces = routine, earlier
            routines.wording(context, routine, node)
            finish: Callable[[], None] = partial(self.body, routine, node)
            if routine.result is UNKNOWN and isinstance(node.body, s.Expr):
                context.unchecked[routine] = finish
                finish = partial(context.finish, routine)
            bodies.append(finish)
        return bodies

    def body(self, routine: Routine, node: s.Routine) -> None:
        if earlier := routine.replaces:
            self.context.finish(earlier)
            routine.result = earlier.result if routine.result is UNKNOWN else routine.result
            routines.check_replacement(self.context, routine, earlier)
        routines.body(scope_of(self.context, routine, pure="a value" * (node.role == "value")), node)

    def deck(self, deck: Deck, node: s.Deck) -> None:
        context, files = self.context, self.program.files
        if node.path:
            try:
                source = files.source(files.beside(node.path.span, node.path.text), node.path.span)
                read_deck(source, deck, self.program, context.problems)
            except RulesError as error:
                context.problems.found += error.diagnostics
            return
        counts: dict[Design, int] = {}
        for entry in node.entries:
            if isinstance(design := kinds.before_play(context, node.span).design(entry.name, deck.kind), Design):
                counts[design] = counts.get(design, 0) + entry.copies
        fill(deck, counts, node.name.span, context.problems)

    def conditions(self) -> None:
        context, program = self.context, self.program
        for node in self.all(s.Hook):
            if found := hooks.hook(Statements(scope_of(context, hooks.hook_routine(node))), node):
                program.hooks.append(found)
        program.invariants = {name: routines.invariant(context, one) for name, one in self.latest(s.Invariant).items()}
        program.metrics = {name: routines.metric(context, one) for name, one in self.latest(s.Metric).items()}
        for rule in self.all(s.Legal):
            (program.unsound if rule.form == "unsound" else program.legality).append(routines.legality(context, rule))
        program.tests = {name: scenarios.test(context, one) for name, one in self.latest(s.Test).items()}
        for hints in self.all(s.Style):
            style(context, hints)
