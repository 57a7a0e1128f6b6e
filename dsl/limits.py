"""How large a script or a game may be. docs/limits.md explains each."""

# Checked when a game is loaded.
FILE_BYTES = 10_000_000
FILES = 500
NESTING = 48
LOOP_NESTING = 12
ROUTINES = 10_000
DESIGNS = 100_000
PLAYERS = 16  # at most 32: a set of seats is a mask of bits, and shares a 64-bit word with other numbers
GRID_CELLS = 10_000
KEYED_VALUES = 1_000  # of one field on one thing
KEYED_VALUES_ON_CELLS = 1_000_000
POSSIBILITIES = 10_000  # the values of a field that a fact is about
DECK_CARDS = 100_000
NUMBER = 1_000_000_000
ERRORS = 100
STRATEGY_ARGUMENTS = 12
ITERATIONS = 250_000  # of a search

# Checked while it is played.
THINGS = 100_000
LIST_WORDS = 1_000_000
REMEMBERED_WORDS = 10_000_000  # of the copies of the table that triggers may look back at
OPTIONS = 100_000
STEPS = 1_000_000
LONG_PASS = 128  # the items of one pass through a list that cost a step each
LONG_PASS_SHIFT = 3  # of the rest, 2 to this power cost a step
LONG_SCAN = 16  # and the same for a pass that only compares or copies, and so runs none of the script
LONG_SCAN_SHIFT = 6
CALL_DEPTH = 2_000
DECISIONS = 10_000
CHANCE_PICKS = 100_000
TEST_TURNS = 20_000
