"""What an experiment found, in the one form that the terminal, the report, JSON and pandas are all made from."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import asdict, field, frozen

import rulebender
from rulebender.interpreter.output import write_output
from rulebender.interpreter.rules import Setting
from rulebender.workbench.extras import require
from rulebender.workbench.lab.arms import Arm, game_name, spell_all
from rulebender.workbench.lab.estimates import CONFIDENCE, Estimate, Histogram
from rulebender.workbench.lab.runner import Session

if TYPE_CHECKING:
    import pandas

Cell = str | int | float | Fraction | Estimate | None


@frozen
class Intervals:
    """A chart of one column's estimates, a row each, against a line at `mark`."""

    column: str
    mark: float | None = None
    labels: int = 1


@frozen
class Curve:
    """A chart of one column's estimates along the numbers in the first."""

    column: str


@frozen
class Grid:
    """A chart of one column's estimates, with the first column down the side and the second along the top."""

    column: str
    middle: float = 0.5


@frozen
class Table:
    """It is `shown` "everywhere", only in a "report", or only as a "chart". A float in it is a share."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    chart: Intervals | Curve | Grid | None = None
    note: str = ""
    shown: str = "everywhere"

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], int | float | Fraction | Estimate) for row in self.rows)

    def to_pandas(self) -> pandas.DataFrame:
        """An estimate becomes three columns: `name`, `name_low` and `name_high`."""
        require("lab", "pandas")
        import pandas

        def flat(row: Sequence[Cell]) -> dict[str, object]:
            found: dict[str, object] = {}
            for name, cell in zip(self.columns, row, strict=True):
                if isinstance(cell, Estimate):
                    found |= {name: cell.value, f"{name}_low": cell.low, f"{name}_high": cell.high}
                else:
                    found[name] = cell
            return found

        return pandas.DataFrame([flat(row) for row in self.rows], columns=None if self.rows else list(self.columns))


@frozen
class Provenance:
    """All that is needed to get the same result again."""

    game: str
    title: str
    rules_hash: str
    params: Mapping[str, Setting]
    changed: Mapping[str, Setting]
    players: tuple[str, ...]
    seed: int | None
    engine: str
    version: str = rulebender.__version__
    confidence: float = CONFIDENCE
    interrupted: bool = False
    resumed_games: int = 0
    remark: str = ""

    @classmethod
    def of(cls, arm: Arm, seed: int | None, session: Session | None, remark: str = "") -> Provenance:
        rules = arm.rules
        return cls(
            *(game_name(rules), rules.title, rules.digest, dict(rules.params), dict(rules.changed), arm.players, seed),
            engine=session.engine if session else "python",
            interrupted=bool(session and session.interrupted),
            resumed_games=session.resumed if session else 0,
            remark=remark,
        )

    def __str__(self) -> str:
        parts = [
            f"{self.game} (rules {self.rules_hash}) {self.remark}".rstrip(),
            spell_all(self.changed) or "default params",
            f"players {','.join(self.players)}",
            *([f"seed {self.seed}", f"{self.confidence:.0%} intervals"] if self.seed is not None else []),
            f"Rulebender {self.version}",
        ]
        return "; ".join(parts)


@frozen
class Findings:
    """`answer` is the result in sentences. `facts` are its figures by name, which `findings["games"]` also reads."""

    question: str
    answer: Sequence[str]
    tables: Sequence[Table] = field(repr=False)
    facts: Mapping[str, Any] = field(repr=False)
    provenance: Provenance = field(repr=False)
    warnings: Sequence[str] = ()
    replays: Sequence[tuple[str, str]] = field(default=(), repr=False)
    histograms: Mapping[str, Histogram] = field(factory=dict, repr=False)

    def __getitem__(self, name: str) -> Any:
        return self.facts[name]

    def __str__(self) -> str:
        return "\n".join([*self.answer, *self.cautions])

    @property
    def cautions(self) -> list[str]:
        stopped = "Interrupted: this is a partial result. Run the same again to go on from here."
        return [*[stopped] * self.provenance.interrupted, *self.warnings]

    def to_pandas(self, title: str | None = None) -> pandas.DataFrame:
        """The main table, or the one with this title."""
        return self._table(title).to_pandas()

    def to_svg(self, title: str | None = None) -> str | None:
        """That table's chart, if it has one."""
        require("lab", "altair", "vl_convert")
        from rulebender.workbench.lab.charts import of_table

        return of_table(self._table(title))

    def _table(self, title: str | None) -> Table:
        tables = {table.title: table for table in self.tables}
        if title is not None and title not in tables:
            raise KeyError(f"there is no table {title!r}; there are {list(tables)}")
        return tables[title] if title else self.tables[0]

    def to_json(self) -> dict[str, Any]:
        whole = {"answer": self.answer, "warnings": self.cautions, **self.facts}
        return {name: _plain(value) for name, value in {**asdict(self.provenance), **whole}.items()}

    def report(self, path: str | Path) -> None:
        """Writes one page, which needs no other file and no network."""
        require("lab", "altair", "vl_convert")
        from rulebender.workbench.lab.report import page

        write_output(path, page(self))


def _plain(value: object) -> Any:
    match value:
        case Estimate():
            return _plain({"value": value.value, "low": value.low, "high": value.high, "games": value.games})
        case Mapping():
            return {str(name): _plain(item) for name, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case Fraction():
            return str(value)
        case float() if not math.isfinite(value):
            return None
    return value


def spell_cell(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case Estimate() if not cell.games:
            return "no games"
        case bool():
            return str(cell).lower()
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:.0%}"
    return str(cell)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
