"""Findings and progress in a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.table import Table as RichTable

from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.tables import Cell, GridChart, Shown, Table, grid_headings, spell_cell
from rulebender.workbench.terminal.console import SafeConsole

_WIDTH_WHEN_PIPED = 160


def print_findings(findings: Findings) -> None:
    console = SafeConsole(width=None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED)
    for sentence in findings.answer:
        console.print(sentence, style="bold", soft_wrap=True)
    for caution in findings.cautions:
        console.print(caution, style="yellow", soft_wrap=True)
    for table in findings.tables:
        if table.shown is Shown.EVERYWHERE and table.rows:
            _print_table(console, table)
    if findings.replays:
        console.print("\nGames to watch", style="bold")
    for replay in findings.replays:
        console.print(f"{replay.title}: {replay.command}", soft_wrap=True)
    console.print(f"\n{findings.provenance}", style="dim", soft_wrap=True)


def _print_table(console: SafeConsole, table: Table) -> None:
    console.print(f"\n{table.title}", style="bold")
    if isinstance(table.chart, GridChart):
        console.print(_laid_out(_as_grid(table, table.chart)))
    else:
        console.print(_laid_out(table))
    if table.current is not None:
        console.print("* is the game as it stands.", style="dim")
    if table.note:
        console.print(table.note, style="dim", soft_wrap=True)


def _as_grid(table: Table, chart: GridChart) -> Table:
    """The charted column alone, with the table's first column down the side and its second along the top."""
    charted = table.columns.index(chart.column)
    cells: dict[tuple[Cell, Cell], Cell] = {}
    for index, row in enumerate(table.rows):
        side, top, *_ = row
        cells[side, top] = f"* {spell_cell(row[charted])}" if index == table.current else row[charted]
    down, across = grid_headings(cells)
    rows = []
    for side in down:
        rows.append([side, *(cells.get((side, top)) for top in across)])
    side_name, top_name, *_ = table.columns
    return Table(table.title, [f"{side_name} \\ {top_name}", *map(spell_cell, across)], rows)


def _laid_out(table: Table) -> RichTable:
    layout = RichTable(box=None, pad_edge=False, header_style="dim")
    for column, name in enumerate(table.columns):
        layout.add_column(name, justify="right" if table.is_right_aligned(column) else "left", overflow="fold")
    for index, row in enumerate(table.rows):
        name, *rest = map(spell_cell, row)
        layout.add_row(f"{name} *" if index == table.current else name, *rest)
    return layout


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Gives a `Runner`'s `progress` function. It draws on standard error, and only if a person is watching that."""
    console = SafeConsole(stderr=True)
    if not console.is_terminal:
        yield None
        return
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), "{task.completed:,} of {task.total:,} games,", TimeRemainingColumn(), "left")
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=0)

        def update(played: int, planned: int) -> None:
            bar.update(task, completed=played, total=planned)

        yield update
