"""Checks `grid` declarations."""

from functools import partial

from rulebender.dsl import limits
from rulebender.dsl.checking import kinds
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.declarations import Declarations
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import Design, Grid


def declare_all(context: Context, declarations: Declarations) -> None:
    grids = context.program.grids
    for node in declarations.all(s.Grid):
        grid = _grid(context, node)
        if declarations.admit(node, grid.span, f"`{grid.name}`", grids.get(grid.name)):
            grids[grid.name] = grid
            # Cells are made from no design, so each of their printed fields needs a default.
            blank_cell = Design(grid.name, node.kind.span, grid.kind)
            context.postponed.append(partial(kinds.check_all_printed, context, blank_cell))


def _grid(context: Context, node: s.Grid) -> Grid:
    cell = context.program.kinds["Cell"]
    kind = context.kind(node.kind) or cell
    if not kind.is_a(cell):
        context.error(node.kind.span, "a grid is made of cells", f"declare `kind {kind.name} is Cell`")
    if not 1 <= node.columns * node.rows <= limits.GRID_CELLS:
        context.error(node.span, f"a grid has from 1 to {limits.GRID_CELLS:,} cells, which is the limit")
    for flag in node.flags:
        if flag.name != "diagonal":
            context.error(flag.span, f"a grid cannot be `{flag.name}`", "it can be `diagonal`")
    return Grid(node.name.name, node.name.span, kind, node.columns, node.rows, diagonal=bool(node.flags))
