"""Everything that can be said about a game without playing it: what `check` and the editor report."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from rulebender.dsl.checking.checker import examine
from rulebender.dsl.checking.warnings import is_authors, warnings
from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, either, plural
from rulebender.dsl.program import INT, Constant, Deck, Param, Program, show
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.settings import SettingError, Settings, settle
from rulebender.dsl.wording import text_warnings
from rulebender.interpreter.rules import why_unsound
from rulebender.workbench.editor.import_graph import ImportGraph
from rulebender.workbench.editor.reports import Report


@frozen
class Review:
    """There are `settings` only if the scripts have no errors."""

    program: Program
    diagnostics: tuple[Diagnostic, ...]
    settings: Settings | None = None

    @property
    def errors(self) -> int:
        return sum(found.severity is Severity.ERROR for found in self.diagnostics)

    @property
    def warnings(self) -> int:
        return sum(found.severity is Severity.WARNING for found in self.diagnostics)

    def report(self) -> Report:
        params = self.params() if self.settings else None
        return Report(self.diagnostics, self.errors, self.warnings, self.summary(), params, self.as_json())

    def summary(self) -> str:
        verdict = plural(self.errors, "error") if self.errors else "no errors"
        if self.warnings:
            verdict += f", {plural(self.warnings, 'warning')}"
        if self.errors:
            return verdict
        program = self.program
        sizes = {
            "card": len(program.designs),
            "param": len(program.params),
            "invariant": len(program.invariants),
            "test": len(program.tests),
        }
        parts = [plural(number, noun) for noun, number in sizes.items() if number]
        if strategies := len(program.strategies):
            parts.append("1 strategy" if strategies == 1 else f"{strategies:,} strategies")
        if parts:
            verdict = f"{', '.join(parts)}; {verdict}"
        return f"{self._title()}: {verdict}"

    def _title(self) -> str:
        if not self.program.main:
            return "Parts of a game, with no `game` to play"
        fewest, most = self.program.seats
        seats = plural(most, "player") if fewest == most else f"{fewest} to {most} players"
        return f"{self.program.title}, for {seats}"

    def params(self) -> list[str]:
        lines = []
        for param, value in self._params().items():
            lines.append(f"{param.name} = {show(value)}  ({_allowed(param)})")
            if param.says:
                lines.append(f"    {param.says}")
        return lines

    def _params(self) -> Mapping[Param, Constant]:
        return self.settings.params if self.settings else {}

    def as_json(self) -> dict[str, Any]:
        program = self.program
        return {
            "ok": not self.errors,
            "title": program.title,
            "players": list(program.seats),
            "cards": len(program.designs),
            "invariants": len(program.invariants),
            "tests": len(program.tests),
            "params": {param.name: _param_json(param, value) for param, value in self._params().items()},
            "errors": self.errors,
            "warnings": self.warnings,
            "diagnostics": [_diagnostic_json(found) for found in self.diagnostics],
        }


@building_trees()
def review(files: Files, params: Mapping[str, str], graph: ImportGraph, *, load: bool = True) -> Review:
    """To `load` the game is slower, and checks its `legal` rules. Raises `SettingError` if `params` are at fault."""
    try:
        program, problems = examine(files)
    except RulesError as error:
        return Review(Program(files), error.diagnostics)
    if problems.found:
        return Review(program, tuple(problems.in_order()))
    settings = None
    try:
        settings = settle(program, params)
        if load:
            problems.found += _unsound_settings(program, params)
    except SettingError:
        raise
    except RulesError as error:
        problems.found += error.diagnostics
    scripts = {source.path for source in program.sources}
    problems.found += warnings(program, graph.words_elsewhere(files.entry, scripts))
    if settings:
        own_cards = [design for design in program.designs.values() if is_authors(program, design.span)]
        problems.found += text_warnings(program, settings, own_cards)
    return Review(program, tuple(problems.in_order()), settings)


def _unsound_settings(program: Program, params: Mapping[str, str]) -> list[Diagnostic]:
    """Raises `RulesError` if they are not even legal."""
    messages = [f"these settings are known to break the game: {why}" for why in why_unsound(program, params)]
    return [Diagnostic(None, message, severity=Severity.WARNING) for message in messages]


def _allowed(param: Param) -> str:
    if param.bounds:
        lowest, highest = param.bounds
        return f"{lowest} to {highest}"
    if param.type is INT and not param.choices:
        return "any number"
    choices = [show(choice) for choice in param.choices]
    if isinstance(param.default, Deck):
        choices.append("a deck list's path")
    return either(choices)


def _param_json(param: Param, value: Constant) -> dict[str, Any]:
    def plain(constant: Constant) -> int | str:
        return constant if isinstance(constant, int) else show(constant)

    return {
        "value": plain(value),
        "default": plain(param.default),
        "choices": [plain(choice) for choice in param.choices],
        "range": param.bounds,
        "says": param.says,
    }


def _diagnostic_json(found: Diagnostic) -> dict[str, Any]:
    place: dict[str, Any] = dict.fromkeys(("path", "line", "column"))
    if span := found.span:
        place = {"path": span.source.path, "line": span.line, "column": span.column}
    return {"severity": found.severity, **place, "message": found.message, "hint": found.hint}
