"""Where everything lies in a game's memory."""

from rulebender.dsl import limits

# ---------------------------------------------------------------- registers

UNWINDING = 0  # 1 while frames are being saved, and again while they are being re-entered
STATUS = 1
SEED = 2
MANUAL_CHANCE = 3
CHECKING = 4  # whether invariants are checked
RANDOM_SEATS = 5  # a mask of the seats that answer at random without waiting
RANDOM_SEED = 6  # theirs
DECISIONS = 7
DECISION_LIMIT = 8  # from here on, even random seats wait
FUEL = 9
DEPTH = 10
ASKED = 11  # a seat, or CHANCE
ASKED_KEY = 12
WIDTH = 13  # of each record in `options`
ANSWER = 14  # an option's index, AGAIN or AT_RANDOM
HELD = 15  # how many `at once` blocks are open
TRIGGER = 16  # the one being resolved
THEN = 17  # the copy in `past` that `old` reads
EXPLAINING = 18  # whether modifiers are recorded
ASKED_IN_SECRET = 19
REGISTER_COUNT = 20

RUNNING, WAITING, OVER, UNFINISHED = range(4)
CHANCE = -1
AGAIN = -1  # work the options out afresh
AT_RANDOM = -2
NO_OPTIONS = -2

# ---------------------------------------------------------------- the table
# A thing is the address of its record, a design is minus the address of its face, and `none` is 0. The table starts
# with zeros, so that `none` reads as a thing that is nowhere, and as an empty zone.

FACE, ID, OWNER, ZONE, NEXT, PREVIOUS, KNOWN, KEY, PICKED, SIBLING, MIXED, HEADER = range(12)  # MIXED: its last shuffle
SEAT = PICKED  # a player lies in no zone, and uses NEXT for the next player
PAYOFF = ENDING = HEADER  # the prelude's fields come first
WAS_PICKED = 1 << limits.PLAYERS  # in PICKED, beside a mask of those who know which thing was picked

FIRST, LAST, SIZE, HOLDER, FIELD, VIEWERS, IN_PLAY, ZONE_SIZE = range(8)

LAST_ID = HEADER
THING_COUNT = HEADER + 1
LIVE = HEADER + 2  # for each hook point, how many hooks are live; point 0 counts lasting blocks
TABLE_LIMIT = 1 << 24

BLOCK, SOURCE, ALIVE, CAPTURES = range(4)  # a lasting block's record
# ALIVE is 0 once the block has ended. Until then it has IN_FORCE set, and above that what is known of the block.
IN_FORCE = 1
UNTOLD = 2  # in a guessed world: the seat does not know of the block, so it is in no event and no state
KNOWN_SHIFT = 2  # a mask of the seats that knew its source when it began
SOURCE_FACE_SHIFT = KNOWN_SHIFT + limits.PLAYERS  # the number of the face that its source had then

# ---------------------------------------------------------------- data

SEATS, EVERYONE, GAME, PLAYERS, PLAYER_SIZE, FAMILIES, DATA_HEADER = range(1, 8)

# A face. Its printed fields, and the functions of its abilities, follow. A family is a topmost kind with all below it:
# its things share one record layout, and FAMILY is where the table keeps the ends of their chain.
KIND, FACE_KEY, BACK, NUMBER, FAMILY, TEMPLATE, RECORD_SIZE, OWN_HOOKS, SELF_POINTS, VARS, ZONES, POINTERS = range(12)
FACE_HEADER = 12
COLUMN, ROW, DIAGONAL, NEIGHBOURS = range(-4, 0)  # a cell's face has these in front

# A `var` or a zone. Secret ones are guessed from LOWEST on; zones hold the kinds from FIRST_KIND to LAST_KIND, and a
# `var` belongs to them. It is SHARED if its whole family has it.
SLOT, FIELD_NUMBER, SEEN_BY, FIELD_KEY, FIRST_KIND, LAST_KIND, FIELD_FAMILY, LOWEST, GUESSES, HOLDS, SHARED = range(11)
ORDERED = SHARED + 1
ALL, ITS_OWNER, NOBODY = range(3)
PLAIN, MEMBER, THING, WHOLE_ZONE = range(4)  # what a `var` HOLDS, or a lasting block KEEPS

# A hook. ABOUT is 1 + the argument that must be `self`, or 0.
POINT, GUARD, BODY, OPERATION, ABOUT, LASTING, ONCE, HOOK_NUMBER, HOOK_NAME = range(9)
SET_TO, ADD, MULTIPLY, SUBTRACT, AT_LEAST, AT_MOST = range(6)
BLOCK_HOOKS, MENTIONS, AFTERWARDS, KEEPS = range(4)  # a lasting block

# ---------------------------------------------------------------- options, triggers and tallies

OPTION_KEY, BRANCH, ARGUMENTS = range(3)
BRANCH_SHIFT = 16  # below a branch's number is a mask of the arguments that are things
TRIGGER_SIZE, DONE, TRIGGER_HOOK, THIS, TRIGGER_ARGUMENTS = range(5)
CANDIDATE_NOTE, CANDIDATE_HOOK, CANDIDATE_THIS, CANDIDATE_SIZE = range(4)
TALLY_SLOTS = 256

# The texts and branches that the runtime itself needs.
THING_TEXT, HOOK_TEXT, SHUFFLE_PROMPT, TRIGGER_PROMPT, REPLACEMENT_PROMPT = range(5)
SHUFFLE_BRANCH, HOOK_BRANCH = range(2)

# ---------------------------------------------------------------- the job: a search, or a batch of games

BOT_SEED = 0
BUDGET = 1  # of the present search: a number of iterations, or GREEDY
HORIZON = 2  # how many decisions a rollout may run to
THINKING = 3  # whether a search is under way
REAL = 4  # where in `saved` the true game is
WORLD = 5  # and a guessed one
STEPS_LEFT = 6
BUCKETS = 7  # `tree` starts with this many chains of nodes, and then the contenders: the options still in the running
CONTENDERS = 8
TURN = 9  # which of those is tried next
ROUND = 10  # how many worlds they have all been tried in
NEXT_CULL = 11
PATH = 12  # the last node of this iteration
STARTED = 13  # how many games of the batch
UNDER_WAY = 14
TOGETHER = 15  # whether all the seats have one score in this world
FIRST_SCORE = 16  # the searching seat's, just after its own move
CONTEXTS = 17  # for each seat, a hash of what it has witnessed in this iteration
RANGES = CONTEXTS + limits.PLAYERS  # for each seat, the lowest and highest payoff, and the same for its score
BUDGETS = RANGES + 4 * limits.PLAYERS  # for each seat
SEEDS = BUDGETS + limits.PLAYERS  # of the batch's games, to the end of the array
GREEDY = -1

# A node is one seat's option after what that seat has witnessed.
NODE_KEY, CHAIN, ABOVE, MOVER, INDEX, VISITS, OFFERS, OFFERED_AT, PAYOFFS, SCORES = range(10)
UNIT = 1 << 16  # 1 in fixed point
GLANCES = 6  # how many options a careful rollout compares at each decision
CAREFUL_HORIZON = 24
EXPLORATION = UNIT * 6 // 10

# A row is a game's status, ending and decisions, then each payoff and each metric. A failed game has only zeros.
ROW_HEADER = 3

# ---------------------------------------------------------------- raw events; `decoding` says what follows each

(AT, ENTER, LEAVE, BEGAN, CREATED, MOVED, CHANGED, SHOWN, SHUFFLED, REMOVED, SAID, CHOSE, FIRED, MODIFIED, ENDED) = (
    range(15)
)

LASTING_BEGAN, LASTING_CHANGED, LASTING_ENDED = range(ENDED + 1, ENDED + 4)

# ---------------------------------------------------------------- failures

FAILURES = (
    f"the rules took over {limits.STEPS:,} steps, the limit, without a decision: this looks like an endless loop",
    f"calls are nested over the limit of {limits.CALL_DEPTH:,}: this looks like an endless loop",
    f"the game has gone over the limit of {limits.THINGS:,} things",
    f"the lists in use have gone over the limit of {limits.LIST_WORDS:,} items",
    f"this decision has gone over the limit of {limits.OPTIONS:,} options",
    f"a number has gone beyond the limit, {limits.NUMBER:,} either side of zero",
    "this divides by zero",
    "the list has no item at that position",
    "the player to ask is `none`",
    "the zone is `none`",
    "only a thing that was created in a zone can be moved or destroyed",
    "a thing cannot go into its own zone",
    "that zone does not hold things of this kind",
    "a cell is `none`",
    "a player, a cell or the game cannot be created",
)
(
    ENDLESS,
    TOO_DEEP,
    TOO_MANY_THINGS,
    LISTS_TOO_LONG,
    TOO_MANY_OPTIONS,
    OVERFLOW,
    BY_ZERO,
    NO_SUCH_ITEM,
    NOBODY_TO_ASK,
    NO_ZONE,
    IMMOVABLE,
    INSIDE_ITSELF,
    WRONG_KIND,
    NO_CELL,
    NOT_A_DESIGN,
) = range(len(FAILURES))
