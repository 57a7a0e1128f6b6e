"""Findings and progress in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.table import Table as RichTable

from rulebender.workbench.lab.findings import Findings, Grid, Table, spell_cell
from rulebender.workbench.terminal.console import SafeConsole

_PIPED_WIDTH = 160


def show(findings: Findings) -> None:
    console = SafeConsole(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    for sentence in findings.answer:
        console.print(sentence, style="bold", soft_wrap=True)
    for caution in findings.cautions:
        console.print(caution, style="yellow", soft_wrap=True)
    for table in findings.tables:
        if table.shown == "everywhere" and table.rows:
            console.print(f"\n{table.title}", style="bold")
            console.print(_laid_out(_crossed(table) if isinstance(table.chart, Grid) else table))
            if table.note:
                console.print(table.note, style="dim", soft_wrap=True)
    if findings.replays:
        console.print("\nGames to watch", style="bold")
    for title, command in findings.replays:
        console.print(f"{title}: {command}", soft_wrap=True)
    console.print(f"\n{findings.provenance}", style="dim", soft_wrap=True)


def _crossed(table: Table) -> Table:
    assert isinstance(table.chart, Grid)
    cells = {(row[0], row[1]): row[table.columns.index(table.chart.column)] for row in table.rows}
    down, across = (list(dict.fromkeys(pair[at] for pair in cells)) for at in (0, 1))
    across = down if set(down) == set(across) else across
    rows = [[one, *(cells.get((one, other)) for other in across)] for one in down]
    return Table(table.title, [f"{table.columns[0]} \\ {table.columns[1]}", *map(spell_cell, across)], rows)


def _laid_out(table: Table) -> RichTable:
    laid = RichTable(box=None, pad_edge=False, header_style="dim")
    for at, name in enumerate(table.columns):
        laid.add_column(name, justify="right" if at and table.is_numeric(at) else "left", overflow="fold")
    for row in table.rows:
        laid.add_row(*map(spell_cell, row))
    return laid


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """On standard error, and only if a person is watching it."""
    console = SafeConsole(stderr=True)
    if not console.is_terminal:
        yield None
        return
    from rich import progress

    columns = (progress.BarColumn(), "{task.completed:,} of {task.total:,} games,", progress.TimeRemainingColumn())
    with progress.Progress(*columns, "left", console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=0)
        yield lambda played, planned: bar.update(task, completed=played, total=planned)
