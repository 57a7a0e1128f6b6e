"""How the time to check, word and export a set of cards grows with its size: python benchmarks/large_sets.py

Each set is an expansion of Cardbending in which every card has code, as a script, a CSV file and a workbook. Times are
CPU seconds of one run; those to check include the game itself. It fails if 5,000 cards take over 10 seconds to check,
or if a card of the larger set takes twice as long as one of the smaller.
"""

import csv
import os
import sys
import tempfile
import time
from pathlib import Path

import openpyxl

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.workbench.cards.export import as_csv
from rulebender.workbench.cards.selection import select

SIZES = (500, 5_000)
HEADINGS = ["name", "kind", "stance", "cost", "element", "script"]
CODE = (
    ("Attack", "on use:\n    if count(you.hand) > {n}: add_power(you, 2)"),
    ("Meditate", "on use:\n    draw(you, {n})\n    heal(active, 1)"),
    ("Equip", "after hit(wearer): damage(foe.active, {n})"),
    ("Equip", "modify defence(wearer) if is_leading: add {n}"),
)
Row = list[str | int]


def cards(size: int) -> list[Row]:
    rows: list[Row] = []
    for n in range(size):
        kind, code = CODE[n % len(CODE)]
        rows.append([f"Card {n}", kind, "neutral", n % 4, ("air", "fire")[n % 2], code.format(n=n + 1)])
    return rows


def write(folder: Path, form: str, rows: list[Row]) -> Path:
    script = f'cards from "set.{form}"\n'
    if form == "csv":
        with (folder / "set.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([HEADINGS, *rows])
    elif form == "xlsx":
        book = openpyxl.Workbook()
        for row in [HEADINGS, *rows]:
            book.worksheets[0].append(row)
        book.save(folder / "set.xlsx")
    else:
        script = ""
        for name, card_kind, stance, cost, element, lines in rows:
            inside = f"stance = {stance}\ncost = {cost}\nelement = {element}\n{lines}".replace("\n", "\n    ")
            script += f'{card_kind} "{name}":\n    {inside}\n\n'
    (folder / "set.rules").write_text(f'import "cardbending"\n{script}', encoding="utf-8")
    return folder / "set.rules"


def main() -> int:
    os.environ["RULEBENDER_CACHE_PROGRAMS"] = "0"
    own = len(check("cardbending").designs)  # also loads the grammar, once for all
    print(f"{'form':8}{'cards':>7}{'check':>8}{'word and export':>18}")
    fine = True
    for form in ("script", "csv", "xlsx"):
        seconds = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                path = write(Path(folder), form, cards(size))
                start = time.process_time()
                program = check(path)
                checked = time.process_time()
                settings = settle(program, {})
                as_csv(program, settings, select(program, settings))
                print(f"{form:8}{size:7,}{checked - start:8.2f}{time.process_time() - checked:18.2f}")
                assert len(program.designs) == own + size
                seconds.append(checked - start)
        fine &= seconds[-1] <= 10 and seconds[-1] / SIZES[-1] <= 2 * seconds[0] / SIZES[0]
    return 0 if fine else 1


if __name__ == "__main__":
    sys.exit(main())
