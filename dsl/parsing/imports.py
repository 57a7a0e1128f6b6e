"""Follows imports, and gives the declarations of a whole game in order: what is imported comes first."""

from functools import cache
from pathlib import Path

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.parser import parse
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, Span


@cache
def prelude() -> Source:
    path = Path(__file__).resolve().with_name("prelude.rules")
    return Source(path.as_posix(), path.name, path.read_text(encoding="utf-8"))


@define
class Loader:
    files: Files
    problems: Problems
    tests: bool
    sources: dict[str, Source] = field(factory=dict)
    declarations: list[s.Node] = field(factory=lambda: list(parse(prelude()).declarations))
    lost: set[str] = field(factory=set)
    complete: bool = True

    def load(self, path: str, where: Span | None = None, importers: tuple[str, ...] = ()) -> None:
        if path in importers:
            ring = " -> ".join(self.files.name(file) for file in (*importers[importers.index(path) :], path))
            self.problems.error(where, f"these files import each other in a circle: {ring}")
        elif len(self.sources) >= limits.FILES:
            self.problems.error(where, f"this is over the limit of {limits.FILES} imported files")
            self.complete = False
        elif path not in self.sources:
            self.sources[path] = self.files.source(path, where)
            script = parse(self.sources[path], self.tests)
            self.problems.found += script.errors
            self.lost |= script.lost
            for node in script.declarations:
                if isinstance(node, s.Import):
                    self._import(node.path, (*importers, path))
                else:
                    self.declarations.append(node)

    def _import(self, node: s.String, importers: tuple[str, ...]) -> None:
        name, games = node.text, self.files.games
        try:
            if name in games or name.endswith(".rules"):
                self.load(games.get(name) or self.files.beside(node.span, name), node.span, importers)
                return
            self.problems.unknown(node.span, f"there is no bundled game `{name}`", name, [*games, f"{name}.rules"])
        except RulesError as error:
            self.problems.found += error.diagnostics
        self.complete = False
