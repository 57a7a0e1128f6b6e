"""Cards from a spreadsheet: a row for each card, a column for each printed field, and a cell of script.

`tables` reads a file's cells, `cards` turns rows into the declarations that a script would have had, and `cells` reads
one value. From there on the checker cannot tell a sheet from a script.
"""

from rulebender.dsl.sheets.cards import read_sheet

__all__ = ["read_sheet"]
