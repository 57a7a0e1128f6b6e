"""A row for each game, streamed to a CSV file that appears only when it is whole."""

import codecs
import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rulebender.interpreter.output import output_file
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.arms import Arm, spell
from rulebender.workbench.lab.tallies import verdict

Writer = Callable[[Sequence[tuple[Record, ...]]], None]


@contextmanager
def recording(path: str | Path | None, arms: Sequence[Arm]) -> Iterator[Writer]:
    """What differs between the arms, if there are several, goes in further columns."""
    if path is None:
        yield lambda rows: None
        return
    rules = arms[0].rules
    metrics = list(rules.program.metrics)
    varied = [name for name in rules.params if len({arm.rules.params[name] for arm in arms}) > 1]
    seatings = len({arm.players for arm in arms}) > 1
    header = ["seed", "ending", "decisions", *(f"payoff_{seat}" for seat in range(rules.seats))]
    for name in [*metrics, *varied, *["players"] * seatings]:
        header.append(f"{name}_" if name in header else name)
    extras = [
        [*(_text(arm.rules.params[name]) for name in varied), *[_text(",".join(arm.players))] * seatings]
        for arm in arms
    ]

    def row(record: Record, extra: list[str]) -> list[object]:
        ending = record.ending or ("(error)" if verdict(record)[0] == "errors" else "(unfinished)")
        payoffs = record.payoffs if record.finished else [""] * len(record.payoffs)
        numbers = (int(record.metrics[name]) if name in record.metrics else "" for name in metrics)
        return [record.seed, ending, record.decisions, *payoffs, *numbers, *extra]

    with output_file(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
        writer.writerow(header)
        yield lambda rows: writer.writerows(row(*pair) for each in rows for pair in zip(each, extras, strict=True))


def _text(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = spell(value)
    return f"'{text}" if not isinstance(value, int) and text.startswith(("=", "+", "-", "@")) else text
