"""Follows imports, and gives the declarations of a whole game in order: what is imported comes first."""

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, Problems, RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.parser import parse
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, Span


@define
class Loader:
    """`lost` has the names of declarations that did not parse. It is not `complete` if a whole file is missing.

    The checker uses both to keep quiet about names that are unknown only because of an earlier error.
    """

    files: Files
    problems: Problems
    tests: bool
    sources: dict[str, Source] = field(factory=dict)
    declarations: list[s.Node] = field(factory=lambda: list(parse(prelude()).declarations))
    lost: set[str] = field(factory=set)
    complete: bool = True
    doubts: list[Diagnostic] = field(factory=list)

    def load(self, path: str, where: Span | None = None, importers: tuple[str, ...] = ()) -> None:
        if path in importers:
            circle = (*importers[importers.index(path) :], path)
            names = " -> ".join(map(self.files.name, circle))
            self.problems.error(where, f"these files import each other in a circle: {names}")
        elif len(self.sources) >= limits.FILES:
            self.problems.error(where, f"this is over the limit of {limits.FILES} imported files")
            self.complete = False
        elif path not in self.sources:
            self._read(path, where, importers)

    def _read(self, path: str, where: Span | None, importers: tuple[str, ...]) -> None:
        decoded = self.files.decoded(path, where)
        self.sources[path] = decoded.source
        if decoded.doubt:
            self.doubts.append(decoded.doubt)
        script = parse(self.sources[path], self.tests)
        self.problems.found += script.errors
        self.lost |= script.lost
        for node in script.declarations:
            if isinstance(node, s.Import):
                self._import(node.path, (*importers, path))
            else:
                self.declarations.append(node)

    def _import(self, node: s.String, importers: tuple[str, ...]) -> None:
        name = node.text
        game = self.files.game(name)
        if not game and not name.endswith(".rules"):
            meant = [*self.files.games, f"{name}.rules"]
            self.problems.unknown(node.span, f"there is no bundled game `{name}`", name, meant)
            self.complete = False
            return
        try:
            self.load(game or self.files.beside(node.span, name), node.span, importers)
        except RulesError as error:
            self.problems.found += error.diagnostics
            self.complete = False
