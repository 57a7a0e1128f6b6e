"""The file of `--records`: a line for each game, streamed to a CSV file that appears only when it is whole."""

import codecs
import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rulebender.interpreter.output import output_file
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.params import spell_setting
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.ways import Row

_FORMULA_STARTS = ("=", "+", "-", "@")


@contextmanager
def recording(path: str | Path | None, configs: Sequence[Configuration]) -> Iterator[Callable[[Sequence[Row]], None]]:
    """Gives a function that writes rows of records. Without a path, that does nothing."""
    if path is None:
        yield lambda _rows: None
        return
    columns = _Columns(configs)
    labels = [columns.labels(config) for config in configs]
    with output_file(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        writer.writerow(columns.header())

        def write(rows: Sequence[Row]) -> None:
            for row in rows:
                for record, own_labels in zip(row, labels, strict=True):
                    writer.writerow(columns.figures(record) + own_labels)

        yield write


class _Columns:
    """A line has a game's figures, and then labels that say which configuration played it, if there are several."""

    def __init__(self, configs: Sequence[Configuration]) -> None:
        rules = configs[0].rules
        self._seats = rules.seats
        self._metrics = list(rules.program.metrics)
        self._varied_params = [name for name in rules.params if _varies(name, configs)]
        self._players_vary = len({config.players for config in configs}) > 1

    def header(self) -> list[str]:
        header = ["seed", "ending", "decisions"]
        header += [f"payoff_{seat}" for seat in range(self._seats)]
        names = self._metrics + self._varied_params
        if self._players_vary:
            names.append("players")
        for name in names:
            # A script may have a metric or a param with a name that is taken, such as `seed`.
            header.append(f"{name}_" if name in header else name)
        return header

    def figures(self, record: Record) -> list[object]:
        figures: list[object] = [record.seed, _ending(record), record.decisions]
        if record.finished:
            figures += record.payoffs
        else:
            figures += [""] * len(record.payoffs)
        for name in self._metrics:
            figures.append(record.metrics.get(name, ""))
        return figures

    def labels(self, config: Configuration) -> list[object]:
        labels: list[object] = [_safe_text(config.rules.params[name]) for name in self._varied_params]
        if self._players_vary:
            labels.append(_safe_text(",".join(config.players)))
        return labels


def _varies(param: str, configs: Sequence[Configuration]) -> bool:
    return len({config.rules.params[param] for config in configs}) > 1


def _ending(record: Record) -> str:
    if record.ending:
        return record.ending
    return "(unfinished)" if record.error is None else "(error)"


def _safe_text(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = spell_setting(value)
    if not isinstance(value, int) and text.startswith(_FORMULA_STARTS):
        return f"'{text}"
    return text
