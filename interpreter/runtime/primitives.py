"""The arrays of the core language, and its operations that Python lacks.

They are only declared, for the type checker and the reader. translate.py knows each by its name.
"""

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
departures: list[int]  # notes on what has just left play
notes: list[int]  # on how the secrets that the script holds were worked out
words: list[int]  # texts to show: a text's number and then its values; only when recording
labels: list[int]  # where in `words` the prompt and each option's label start; only when recording
data: list[int]  # params, faces and whatever else is settled before play
saved: list[int]  # a stack of copies of a game's memory
tree: list[int]  # of a search
job: list[int]  # what a search or a batch of games has been told, and how far it has got
rows: list[int]  # the outcomes of a batch's games
marks: list[int]  # what a hunt has reached
trails: list[int]  # and the answers that lead there
learnt: list[int]  # the weights of trained players
thoughts: list[int]  # what they make of each decision
lessons: list[int]  # how training would change their weights

# `if RECORDING:`, or `if RECORDING and test:`, marks code that only makes events and labels.
RECORDING: bool


class uses:
    """As a condition, or the first part of an `and` in one, these mark code that only some games need."""

    facts: bool  # a `show` that tells a fact
    face_down_hooks: bool  # things that may be in play while some player does not know them
    notes: bool  # secrets that the script holds while somebody is asked
    order_of_making: bool  # `every` or `the`, of things that may lie face down
    private_keys: bool  # a private field whose values are seen by the players that they are for
    secret_teams: bool  # a `team` that is itself `private to team`
    secret_fields: bool  # `var` fields that not everybody sees
    shuffled_pointers: bool  # fields or lasting blocks that name things which may be shuffled out of sight
    stored_lists: bool  # lists in `var` fields or in lasting blocks
    strategies: bool  # the script declares any
    trained_players: bool  # not of the game, but of who plays it
    trigger_order: bool  # the script changes `trigger_rank` or `trigger_chooser`
    triggers: bool  # `after` hooks, or `afterwards` blocks, which may wait among them
    unseen: bool  # things that lie unseen in a zone which somebody sees into
    wider_secrets: bool  # zones or fields that are `private to team` or `hidden from owner`


# `for item in each(array, address)` goes through the list that lies at an address.
each: Callable[[list[int], int], Iterator[int]]

# `push(array, *values)` appends.
push: Callable[..., None]

# `truncate(array, size)` drops the items from `size` on.
truncate: Callable[[list[int], int], None]

# `copy(array, source, start, count)` appends a stretch of `source`.
copy: Callable[[list[int], list[int], int, int], None]

# `sort(array, start)` sorts from `start` to the end.
sort: Callable[[list[int], int], None]

# `add_row(array, at, source, start, factor)` adds a multiple of one row to another. A row has 64 items.
add_row: Callable[[list[int], int, list[int], int, int], None]

# `dot(array, at, source, start)` is the sum of the products of two rows.
dot: Callable[[list[int], int, list[int], int], int]

# `mix(a, b)` is a hash of two numbers, and is never negative.
mix: Callable[[int, int], int]

# These are of a number from 0 up to 2 to the 50th. The root is rounded down.
square_root: Callable[[int], int]
bit_length: Callable[[int], int]

# `fail(m.FAILURE)` abandons the run.
fail: Callable[[int], NoReturn]

# `suspend()` waits for an answer.
suspend: Callable[[], None]

# `emit(*values)` hands out a raw event. `emit_words(start, *values)` adds to it all of `words` from `start` on.
emit: Callable[..., None]
emit_words: Callable[..., None]

# `dispatch("table", index, *arguments)` calls a function of one of the tables in lowering/symbols.py.
dispatch: Callable[..., int]

# `script("name", *arguments)` calls a function that is made for each game: an entry, or a routine of the prelude.
script: Callable[..., int]
