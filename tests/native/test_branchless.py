"""Code that is written without jumps does its work either way, and must still fail only where the script would."""

from rulebender.interpreter.batches import play_batch
from rulebender.interpreter.search import AtRandom

GAME = """
kind Square is Cell:
    var mark = 0
grid board of Square, 3 by 1
var found = 0
game "Edges" for 1 player:
    for square in board: square.mark = players[1] chooses from 0..2
    let shift = players[1] chooses from 0..2
    # With a shift, these run off the board unless they stop in time.
    if all(board[column + shift, 1].mark > 0 for column in 1..3): found += 1
    if any(board[column + shift, 1].mark == 2 for column in 1..3): found += 10
    let picked = players[1] may choose from (square in board where square.mark == 1 or square.column == shift)
    if picked is not none: found += 100 * picked.column
    end with finished
metric result = found
"""


def test_both_engines_stop_and_fail_alike(tiny):
    rules = tiny(GAME)
    native, python = (play_batch(rules, [AtRandom()], range(300), engine=engine) for engine in ("native", "python"))
    records = native.records()
    assert records == python.records()
    assert 30 < len(native.failed()) < 270
    assert len({record.metrics["result"] for record in records if record.finished}) > 10
