"""What an experiment found, in the one form that the terminal, the report, JSON and pandas are all made from."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import field, frozen

from rulebender.interpreter.output import write_output
from rulebender.workbench.extras import require
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Table
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Estimate, Unit

if TYPE_CHECKING:
    import pandas

CHART_LIBRARIES = ("altair", "vl_convert")
NO_GAMES = "No games were played."


class Replay(NamedTuple):
    """A game that is worth watching, and the command that shows it."""

    title: str
    command: str


@frozen
class Findings:
    """`answer` is the result in sentences. `facts` are its figures by name, which `findings["games"]` also reads."""

    question: str
    answer: Sequence[str]
    tables: Sequence[Table] = field(repr=False)
    facts: Mapping[str, Any] = field(repr=False)
    provenance: Provenance = field(repr=False)
    warnings: Sequence[str] = ()
    replays: Sequence[Replay] = field(default=(), repr=False)
    histograms: Mapping[str, Histogram] = field(factory=dict, repr=False)

    def __getitem__(self, name: str) -> Any:
        return self.facts[name]

    def __str__(self) -> str:
        return "\n".join([*self.answer, *self.cautions])

    @property
    def cautions(self) -> list[str]:
        """The warnings, after those that every experiment can have: that it was interrupted, or its bots unfair."""
        warnings = [*self.provenance.unfair_guesses, *self.warnings]
        if not self.provenance.interrupted:
            return warnings
        interrupted = "Interrupted: this is a partial result."
        if self.provenance.can_resume:
            interrupted += " Run the same again to go on from here."
        return [interrupted, *warnings]

    def to_pandas(self, title: str | None = None) -> pandas.DataFrame:
        """The main table, or the one with this title."""
        return self._table(title).to_pandas()

    def to_svg(self, title: str | None = None) -> str | None:
        """The chart of the main table, or of the one with this title. It is None for a table that has no chart."""
        require("lab", *CHART_LIBRARIES)
        from rulebender.workbench.lab.results.charts import chart_of

        return chart_of(self._table(title))

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints: the facts by name, and then all else that a report shows."""
        whole = {**self.provenance.to_dict(), "answer": self.answer, "warnings": self.cautions, **self.facts}
        whole |= {"tables": self.tables, "histograms": self.histograms, "replays": dict(self.replays)}
        return {name: as_json(value) for name, value in whole.items()}

    def report(self, path: str | Path) -> None:
        """Writes one web page, which needs no other file and no network."""
        require("lab", *CHART_LIBRARIES)
        from rulebender.workbench.lab.results.html_report import page

        write_output(path, page(self))

    def _table(self, title: str | None) -> Table:
        if title is None:
            return self.tables[0]
        by_title = {table.title: table for table in self.tables}
        if title not in by_title:
            raise KeyError(f"there is no table {title!r}; there are {list(by_title)}")
        return by_title[title]


def spell_change(change: Estimate) -> str:
    """A change as a sentence has it, such as "+3.2 points (+1.0 to +5.4)"."""
    if change.unit is Unit.POINTS:
        return f"{change.short} points {change.interval}"
    return str(change)


def as_json(value: object) -> Any:
    match value:
        case Estimate():
            return as_json({"value": value.value, "low": value.low, "high": value.high, "games": value.games})
        case Table():
            return as_json(
                {"title": value.title, "columns": value.columns, "rows": value.rows, "current": value.current}
            )
        case Histogram():
            bins = [{**bin_._asdict(), "games": games} for bin_, games in sorted(value.counts.items())]
            return {"width": value.width, "bins": bins}
        case Mapping():
            return {str(name): as_json(item) for name, item in value.items()}
        case list() | tuple():
            return [as_json(item) for item in value]
        case Fraction():
            return str(value)
        case float() if not math.isfinite(value):
            return None
        case _:
            return value
