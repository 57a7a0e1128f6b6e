"""Everything that can be said about a game without playing it."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve, frozen

from rulebender.dsl.checking.checker import examine
from rulebender.dsl.checking.warnings import is_authors, warnings
from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, either
from rulebender.dsl.program import INT, Deck, Param, Program, show
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.settings import SettingError, Settings, settle
from rulebender.dsl.wording import stray_numbers
from rulebender.interpreter.rules import CompiledGame
from rulebender.workbench.editor.family import Family


@frozen
class Review:
    """There are `settings` only if the scripts have no errors."""

    program: Program
    diagnostics: tuple[Diagnostic, ...]
    settings: Settings | None = None

    def count(self, severity: str) -> int:
        return sum(found.severity == severity for found in self.diagnostics)

    def summary(self) -> str:
        program, errors, warned = self.program, self.count("error"), self.count("warning")
        verdict = ", ".join(
            [_amount(errors, "error") if errors else "no errors", *[_amount(warned, "warning")] * bool(warned)]
        )
        if errors:
            return verdict
        fewest, most = program.seats
        seats = _amount(most, "player") if fewest == most else f"{fewest} to {most} players"
        title = f"{program.title}, for {seats}" if program.main else "Parts of a game, with no `game` to play"
        parts = ", ".join(_amount(number, name[:-1]) for name, number in self._sizes().items() if number)
        return f"{title}: {parts}; {verdict}" if parts else f"{title}: {verdict}"

    def _sizes(self) -> dict[str, int]:
        program = self.program
        sizes = len(program.designs), len(program.params), len(program.invariants), len(program.tests)
        return dict(zip(("cards", "params", "invariants", "tests"), sizes, strict=True))

    def params(self) -> list[str]:
        lines = []
        for param, value in self.settings.params.items() if self.settings else ():
            lines.append(f"{param.name} = {show(value)}  ({_allowed(param)})")
            lines += [f"    {param.says}"] * bool(param.says)
        return lines

    def as_json(self) -> dict[str, Any]:
        params = self.settings.params.items() if self.settings else ()
        return {
            "ok": not self.count("error"),
            "title": self.program.title,
            "players": list(self.program.seats),
            **{name: number for name, number in self._sizes().items() if name != "params"},
            "params": {param.name: _param_json(param, value) for param, value in params},
            "errors": self.count("error"),
            "warnings": self.count("warning"),
            "diagnostics": [_diagnostic_json(found) for found in self.diagnostics],
        }


@building_trees()
def review(files: Files, params: Mapping[str, str], family: Family, *, load: bool = True) -> Review:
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
            # Only the conditions on settings are run, so the game itself need not be lowered.
            conditions = CompiledGame(evolve(program, main=None, invariants={}, metrics={}))
            for reason in conditions.rules(params).unsound:
                message = f"these settings are known to break the game: {reason}"
                problems.found.append(Diagnostic(None, message, severity=Severity.WARNING))
    except SettingError:
        raise
    except RulesError as error:
        problems.found += error.diagnostics
    problems.found += warnings(program, family.words_elsewhere(program))
    if settings:
        problems.found += (w for w in stray_numbers(program, settings) if w.span and is_authors(program, w.span))
    return Review(program, tuple(problems.in_order()), settings)


def _amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _allowed(param: Param) -> str:
    if param.bounds:
        return "{} to {}".format(*param.bounds)
    if param.type is INT and not param.choices:
        return "any number"
    return either([*map(show, param.choices), *["a deck list's path"] * isinstance(param.default, Deck)])


def _param_json(param: Param, value: Any) -> dict[str, Any]:
    def plain(constant: Any) -> int | str:
        return constant if isinstance(constant, int) else show(constant)

    return {
        "value": plain(value),
        "default": plain(param.default),
        "choices": [plain(choice) for choice in param.choices],
        "range": param.bounds,
        "says": param.says,
    }


def _diagnostic_json(found: Diagnostic) -> dict[str, Any]:
    span = found.span
    return {
        "severity": found.severity,
        "path": span and span.source.path,
        "line": span and span.line,
        "column": span and span.column,
        "message": found.message,
        "hint": found.hint,
    }
