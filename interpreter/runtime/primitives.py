"""The arrays of the core language, and its operations that Python lacks. They are declared for the type checker."""

from collections.abc import Callable, Iterator
from typing import NoReturn

table: list[int]  # things, zones and lasting hooks
registers: list[int]
lists: list[int]  # a stack of lists, each a count and then its items; the one at 0 is empty
building: list[int]  # the items of lists whose count is not known yet
frames: list[int]  # the locals of a waiting game
options: list[int]  # of the present decision
hooks: list[int]  # the live ones, oldest first
triggers: list[int]  # a stack of those waiting to resolve
tallies: list[int]  # how often each key of chance has been used
past: list[int]  # a stack of copies of the table, for `old`
last: list[int]  # the copy from the last check
words: list[int]  # texts to show: a text's number and then its values; only when recording
labels: list[int]  # where in `words` the prompt and each option's label start; only when recording
data: list[int]  # params, faces and whatever else is settled before play
saved: list[int]  # a stack of copies of a game's memory
tree: list[int]  # of a search
job: list[int]  # what a search or a batch of games has been told, and how far it has got
rows: list[int]  # the outcomes of a batch's games

RECORDING: bool  # `if RECORDING:` marks code that only makes events and labels
push: Callable[..., None]  # (array, *values)
truncate: Callable[[list[int], int], None]
copy: Callable[[list[int], list[int], int, int], None]  # (array, source, start, count)
sort: Callable[[list[int], int], None]  # (array, start)
each: Callable[[list[int], int], Iterator[int]]  # (array, address): for a `for` over a list that lies there
mix: Callable[[int, int], int]
fail: Callable[[int], NoReturn]
suspend: Callable[[], None]
emit: Callable[..., None]  # (*values)
emit_words: Callable[..., None]  # (start in `words`, *values)
dispatch: Callable[..., int]  # (table's name, index, *arguments)
script: Callable[..., int]  # (the name of a function that the lowering makes, *arguments)
