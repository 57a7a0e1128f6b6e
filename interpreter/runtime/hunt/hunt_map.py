"""Where a hunt keeps its state: in `job`, `marks` and `trails`, and for the walk, in `tree`."""

# ---------------------------------------------------------------- the job

# What it is told.
PAUSE_AT = 0  # the WORK at which to come back, when the tries in hand are done
STOP_AT = 1  # and at which to drop even those
DICE = 2  # the state of its own random numbers
DICTATES = 3  # whether it answers for chance too; if not, chance follows each game's seed
HAS_SCORE = 4
MUST_END = 5  # whether a game that random players cannot finish is a failure
SHORTENING = 6  # the mark whose trail is to be made shorter, or 0
FAILURE = 7  # the number of the failure that abandoned the last run
REMEMBERED = 8  # where in `trails` the next trail of an earlier hunt is
REMEMBERED_END = 9

# What it has done.
WORK = 10
TRIES = 11
FAILURES_FOUND = 12  # how many marks of failures there are
CUT_OFF = 13  # how many tries outgrew a limit of the hunt's own
FAILED_GLANCES = 14  # how often the rules failed while a player was only looking ahead

# The try in hand.
TRAIL = 15  # its address, or 0 between tries
KEPT = 16  # 1 + how many of its answers some mark needs; or 0
BASE = 17  # the standing of the value 0 after this step; or 0 while nothing is noted
COST = 18  # of the answers so far
NEWS = 19  # whether this step has bettered a mark's value
REPLAYING = 20  # whether the step has been played before, so that its invariants need no check
GLANCING = 21  # whether it is only a look ahead
IN_INVARIANT = 22
SITE = 23  # the mark of the last line that was run
AIM = 24  # the mark that it began from, or 0
AIM_BEGAN = 25  # the WORK at that time
AIM_BETTERED = 26

# Its temperament.
MODEL = 27  # where in `trails` the next answer to copy is, or 0
MODEL_END = 28
FREE_ANSWERS = 29  # how many to make up before copying
IS_LOOPING = 30  # whether the model is the try's own trail
SLIPS = 31  # one in so many copied answers is made up instead; or 0
MANNER = 32  # of the players. From here to the end of the FOCUS is kept with its trail
LUCK = 33  # the manner of chance
TASTE = 34  # a seed for what is liked
NOISE = 35  # of every 256 answers, how many are drawn evenly instead
FAVOURITE = 36  # the seat whose score everybody works for, or EACH_THEIR_OWN
SPITE = 37  # 1, or -1 if they work against it
FONDNESS = 38  # how many times as likely an option is if it names a card of the FOCUS
FOCUS = 39  # some faces
FOCUS_SIZE = 3
TEMPERAMENT_SIZE = FOCUS + FOCUS_SIZE - MANNER

# The walk.
WALKED = FOCUS + FOCUS_SIZE  # the node whose options are being tried
NEXT_OPTION = WALKED + 1
POSITIONS = WALKED + 2  # how many have been met at which a player is asked, or the game is over
POSITIONS_MET = WALKED + 3  # with those at which chance is asked
WALK_STATE = WALKED + 4

# The pools that marks are drawn from.
FROM_THE_START, GOALS, EDGES, CONDITIONS, NOVELTIES, EXTREMES, CIRCUMSTANCES, LAYOUTS, POOLS = range(9)
POOL = WALKED + 5  # that of the AIM
POOL_DUES = POOL + 1  # for each, the work that it has had, divided by its share

SAVED_END = POOL_DUES + POOLS  # where in `saved` the table that games start from ends
FORK_END = SAVED_END + 1  # and the fork after it
FORK_TRAIL, FORK_LENGTH, FORK_COST, FORK_COUNTS, FORK_HEADER = range(5)  # then the counts, and the game's memory

DEALT = FORK_END + 1  # the focus with which the fork was dealt again

LAYOUTS_NOTED = DEALT + FOCUS_SIZE
MOST_LAYOUTS = 12_000
LARGEST_SMALL_TABLE = 2_000
LARGEST_SMALL_NUMBER = 15
NEARNESS = LAYOUTS_NOTED + 1  # of the items of a query so far, to meeting its condition
FARTHEST = 4  # an item that is this far from it adds nothing

# A list of the faces that have acted in this step. What follows it belongs to the game in hand.
ACTORS = NEARNESS + 1
MOST_ACTORS = 12
LAST_ACTOR = ACTORS + 1 + MOST_ACTORS
EARLIER_ACTOR = LAST_ACTOR + 1
LATELY_PICKED = EARLIER_ACTOR + 1  # the last few different faces that players have picked, the latest first
MOST_LATELY_PICKED = 6
COUNTS = LATELY_PICKED + MOST_LATELY_PICKED  # to the end of the array: how often each block has run in this game

# The manners.
EVENLY, BY_FORM, BY_SUBJECT, FIRST_OPTION, LAST_OPTION, GREEDILY = range(6)
EACH_THEIR_OWN = -1
NO_ANSWER = -1

WALKING, WALKED_ALL, GAVE_UP = range(3)

# Besides those of the catalog, these are a FAILURE.
NO_ROOM = -1
NEVER_ENDS = -2

# ---------------------------------------------------------------- the marks
# The array has a hash table of the marks that are made in play, a list of the faces that have been made, the marks that
# the lowering made, and then the others.

INDEX_SIZE = 1 << 16
FACES = INDEX_SIZE
MOST_FACES = 4095
FIRST_MARK = FACES + 1 + MOST_FACES

STANDING = 0  # 0 until it is reached; then its best value, above how cheaply that was reached
MARK_TRAIL = 1  # or 0 if there was no room to keep it
LENGTH = 2  # how many answers of that trail lead to it
DUE = 3  # the lowest is played on from first
FRUITLESS = 4  # how often it has been played on from, since its value was last bettered
SORT = 5
KEY = 6  # of a mark that is made in play
TWIN = 6  # of one side of a condition: the other
DETAIL = 7  # the left side of a comparison, a block, or the number of a field or of a failure
CARD = 8  # the last two faces that had acted, or the two that met
OTHER_CARD = 9
HINTS = 10  # a list in the data, of the faces that its code names
IS_IN_INVARIANT = 11  # of a failure
RUNS = 11  # of a block of a card, in all the games so far
PROMISE = 12  # how much work it is due beside others: more, the later its value was last bettered
MARK_SIZE = 13

OF_A_METRIC, OF_A_VALUE = -1, -2  # in place of the number of a field

# The sorts. Those before EXTREME are reached once and for all. Where room is short, the later ones keep it.
(
    LINE,
    FACE_MADE,
    PLACE,  # a card in a zone
    SORT_OF_PLACE,  # any card in it
    SETTING,  # a field with a value
    MEETING,
    LAYOUT,
    EXTREME,  # the highest or the lowest of some number
    CIRCUMSTANCE,  # likewise, while some block of a card runs
    SIDE,  # of a condition that has no degrees
    NEAR_SIDE,  # of one that has, so that it can come near the other
    NEAR_EDGE,  # likewise, where the other is an empty list, or a division by zero
    NEAR_BREAKING,  # likewise, in an invariant
    SCORE,
    FAILED,
    SORTS,
) = range(16)

# Marks are made in play only while the array is shorter than these. The commoner sorts stop first.
ROOM_FOR_NEWS = 32_000 * MARK_SIZE
ROOM_FOR_EXTREMES = 40_000 * MARK_SIZE
ROOM_FOR_FAILURES = 44_000 * MARK_SIZE
STATIC_END = 0  # the slot of the hash table that says where the marks made in play begin

COST_BITS = 20
COST_MASK = (1 << COST_BITS) - 1
ZERO = 1 << 40  # is added to a value, so that a standing is never negative
COST_OF_A_DECISION = 16  # an answer of chance costs 1

# ---------------------------------------------------------------- the trails

SIZE = 0  # how many answers follow the header
SEED = 1
NEEDED = 2  # while trails are tidied: 1 + how many answers are to be kept, or 0
NEW_PLACE = 3
TEMPERAMENT = 4  # of the try that made it
ANSWERS = TEMPERAMENT + TEMPERAMENT_SIZE
FIRST_TRAIL = 1

LONGEST_TRAIL = 40_000
TRAILS_ROOM = 6_000_000  # beyond this they are tidied
MOST_TRIES_FROM_A_FORK = 32

# An answer is a hash of its question, one of its option, and the option's index.
OPTION_SHIFT = 17
QUESTION_SHIFT = 45
CHANCE_SHIFT = 60  # the top bit of the question
INDEX_MASK = (1 << OPTION_SHIFT) - 1
OPTION_MASK = (1 << QUESTION_SHIFT - OPTION_SHIFT) - 1
QUESTION_MASK = (1 << CHANCE_SHIFT - QUESTION_SHIFT) - 1
LOOK_AHEAD = 8  # how many of a model's decisions may be passed over

SEEDS = 100_000  # few enough that one is easy to type
LONGEST_TRY = 1_000  # in decisions with no news
WATCHED_DECISIONS = 1_000  # random players must be able to finish a game from any position up to here

# ---------------------------------------------------------------- the walk
# `tree` has a hash table of fingerprints, and then the nodes, in the order in which they were met.

PRINTS = 1 << 21
MOST_NODES = 1_000_000
PARENT, NODE_ANSWER, NODE_SIZE = range(3)
LARGEST_SHUFFLE = 9  # ten cards have more orders than there is room for
