"""Where everything lies in a game's memory. The lowering, the runtime and the readers of memory all go by this.

A game is a few flat arrays of whole numbers, which primitives.py lists. No word points outside them, so a game is
forked by copying them, and the same memory means the same to both engines. Two arrays matter most. The *table* has all
that can change: things, their zones and lasting blocks. The *data* has all that cannot: faces, and descriptions of
fields and hooks. Many games share one data.

A record is a run of words, and the names below are offsets in it: a thing's owner is `table[thing + OWNER]`.

A script's values are single words:

| type | word |
|---|---|
| number | itself |
| true or false | 1 or 0 |
| text | its number among the strings |
| member of an enum | its number, from 1 |
| thing | the address of its record in the table |
| design | minus the address of its face in the data |
| zone | the address of its part of its holder's record |
| list | an address, where there is a count and then the items |
| `none` | 0 |

The table and the data both start with zeros. So `none` reads as a thing that is nowhere, as an empty zone and as an
empty list, and most code needs no test for it. A set of seats is a mask, with the bit `1 << seat` for each.
"""

from rulebender.dsl import limits

HUGE = 1 << 62  # beyond any hash, and any number of a script's

# ---------------------------------------------------------------- registers

UNWINDING = 0  # 1 while frames are being saved, and again while they are being re-entered
STATUS = 1
SEED = 2  # of the game's chance
MANUAL_CHANCE = 3  # whether chance is asked, like a player
CHECKING = 4  # 0, or 1 if invariants are checked, or ONLY_INVARIANT + the place of the only one that is
RANDOM_SEATS = 5  # the seats that answer at random without waiting
RANDOM_SEED = 6  # theirs
DECISIONS = 7  # how many the players have made
DECISION_LIMIT = 8  # from here on, even random seats wait
FUEL = 9  # how many steps are left before the next decision
DEPTH = 10  # of the calls that can recur
ASKED = 11  # a seat, or CHANCE
ASKED_KEY = 12  # the key of chance for that seat at this place in the script
WIDTH = 13  # of each record in `options`
ANSWER = 14  # an option's index, AGAIN or AT_RANDOM
HELD = 15  # how many `at once` blocks are open
TRIGGER = 16  # the one being resolved, or NO_TRIGGER
THEN = 17  # the copy in `past` that `old` reads, or AT_LAST_CHECK
EXPLAINING = 18  # above 0 while modifiers are recorded
ASKED_IN_SECRET = 19
WATCHING = 20  # how many effects and `at once` blocks are under way whose triggers may look back
HELD_SINCE = 21  # the first departure within the outermost `at once`
JUDGING = 22  # whether `has_abilities` is being worked out
GUESS_COUNT = 23  # how many guesses lie between the true game and this one
GUESSER = 24  # a mask with the seat that made the last
UNNOTED = 25  # 1 if this game will never be guessed at, and so needs no notes
TOO_MANY_NOTES = 26  # 1 once a secret has gone without one
SET_ASIDE = 27  # while an earlier table is recalled, 1 + the place in `past` of the present one
FACTLESS = 28  # 1 if nobody will look at this game or guess at it, so that it need keep no facts and hide no picks
STRATEGY_SEATS = 29  # in a batch, those that follow a strategy, and so may not have to wait
UNWATCHED = 30  # 1 if all play at random and no card is banned, so that who knows what makes no difference
REGISTER_COUNT = 31

OFF_IN_PLAIN_PLAY = (MANUAL_CHANCE, CHECKING, RANDOM_SEATS, STRATEGY_SEATS)  # where only players are waited for

RUNNING, WAITING, OVER, UNFINISHED = range(4)  # statuses
CHANCE = -1
NOBODY_ASKED, SHUFFLER = -2, -3  # what is ASKED at the pauses of odds.py
AGAIN = -1  # work the options out afresh
AT_RANDOM = -2
NO_OPTIONS = -2  # what asking gives when there is nothing to choose from
UNDECIDED = -3  # in place of an answer
NEEDS_A_GUESS = -1  # what a strategy gives rather than read a secret
NO_TRIGGER = -1
AT_LAST_CHECK = -1
ONLY_INVARIANT = 2
HUSHED = 2  # what is taken off EXPLAINING for a while

# ---------------------------------------------------------------- the table
# lowering/layout.py says what comes where.

# A thing's record. Its `var` fields and zones follow the header.
FACE = 0
ID = 1  # what events call it by; 0 once it has been destroyed
OWNER = 2
ZONE = 3  # that it lies in
NEXT = 4  # in that zone; for a player, the next round the table
PREVIOUS = 5
KNOWN = 6  # the seats that know its face
KEY = 7  # of chance
PICKED = 8  # WAS_PICKED, the seats that know it, and at which decision, if it was picked unseen and has not moved since
SIBLING = 9  # the next thing of its family that was made
MIXED = 10  # the same for all the things of its last shuffle
HEADER = 11

SEAT = PICKED  # a player lies in no zone, and so is never picked from one
TEAMMATES = MIXED  # nor shuffled. This has the seats on its team, or 0 if it is on none
UNTRACKED = PREVIOUS  # of a player: the seats that cannot tell which faces lie in its zones, taken all together
PAYOFF = HEADER  # of a player: the prelude's fields come first
ENDING = HEADER  # of the game
WAS_PICKED = 1 << limits.PLAYERS
UNTAGGED = WAS_PICKED << 1  # the script holds the picked thing with no tag
PICKED_AT_SHIFT = limits.PLAYERS + 2
LAST_ZONE = PREVIOUS  # of a thing that has been destroyed
FORMER_ID = NEXT  # likewise
UNSEEN = HEADER  # of any other thing, in a game that uses `unseen`: LIES_UNSEEN if its zone's viewers do not see it
LIES_UNSEEN = 1 << limits.PLAYERS
IS_STAND_IN = -1  # the SIBLING of a record that stands, in a trigger, for a thing that has left and come back

# A list that a field or a lasting block holds is a count and the items, with this in front. See stored_lists.py.
ROOM = -1  # for how many items; 0 in a starting list, which is shared
LEAST_ROOM = 4

# A zone.
FIRST = 0
LAST = 1
SIZE = 2
HOLDER = 3
FIELD = 4  # its description in the data
VIEWERS = 5  # the seats that see into it
IN_PLAY = 6
MAY_HOLD_PICKS = 7  # 0 if everybody knows which of its things are PICKED; see `hide_among_picks`
ZONE_SIZE = 8

# The counts that follow the record of `none`.
LAST_ID = HEADER
THING_COUNT = HEADER + 1
LIVE = HEADER + 2  # for each hook point, how many hooks are live
BLOCKS_POINT = 0  # the point that counts lasting blocks instead

# The ends of a family's chain. A family is a topmost kind with all the kinds below it.
OLDEST = 0
NEWEST = 1

TABLE_LIMIT = 1 << 24
ADDRESS_BITS = 25  # enough for any address in the table
ADDRESS_MASK = (1 << ADDRESS_BITS) - 1

# A lasting block's record.
BLOCK = 0  # its description in the data; minus that in the copy that departures.py makes
SOURCE = 1  # the card that began it, or the game
ALIVE = 2  # 0 once the block has ended; until then IN_FORCE, and above that what is known of the block
CAPTURES = 3  # the locals that it keeps, and then the thing whose leaving play ends it

IN_FORCE = 1
UNTOLD = 2  # in a guessed world: the seat does not know of the block, so it is in no event and no state
KNOWN_SHIFT = 2  # the seats that knew its source when it began
SOURCE_FACE_SHIFT = KNOWN_SHIFT + limits.PLAYERS  # the number of the face that its source had then

# ---------------------------------------------------------------- the data

SEATS = 1  # how many play
EVERYONE = 2  # all the seats
GAME = 3  # the game's record
PLAYERS = 4  # the first player's
PLAYER_SIZE = 5
FAMILIES = 6  # a list of where the table has the ends of each family's chain
LOOKS_BACK = 7  # 0 only for a saved game that must go on as release 1 played it
ALL_TOPICS = 8  # a list of the topics of the things that can lie in zones
TEAM_FIELD = 9  # the description of the players' `team`, if anything is `private to team`
BANNED_SEATS = 10  # those that may not take a card; see bans.py
BANNED_FACE = 11  # that card
BANNED_STAND_IN = 12  # the face that they get in its place, or 0
DATA_HEADER = 13

# A face. Its printed fields follow the header, and for each ability, an index in that ability's table.
KIND = 0  # the kind's number
FACE_KEY = 1  # of chance
BACK = 2  # a text
NUMBER = 3  # of its design in the catalog
FAMILY = 4  # where the table has the ends of its family's chain
TEMPLATE = 5  # the record that a new thing starts as
RECORD_SIZE = 6
OWN_HOOKS = 7  # a list
SELF_POINTS = 8  # a mask of the points at which it has a hook that is about itself
VARS = 9  # a list of its `var` fields
ZONES = 10  # a list of its family's zones
POINTERS = 11  # a list of the `var` fields, of any kind, that can hold it
LOOKED_BACK_AT = 12  # whether its departure must keep the whole table
ROAMING_HOOKS = 13  # a list of those that say `from`, which are not among its OWN_HOOKS
TOPICS = 14  # a list of its family's
FACE_TOPIC = 15  # the one of those that is about faces, or 0
POSSIBILITY = 16  # its number in that
FACE_HEADER = 17

# A cell's face has these in front of it.
GRID = -5  # where its grid's first cell is in the table
COLUMN = -4
ROW = -3
DIAGONAL = -2  # whether its grid has diagonal steps
NEIGHBOURS = -1  # a list

# A field: a `var` or a zone. A `var` with keys has one of these for each of its values, which lie side by side.
SLOT = 0  # its offset in a record
FIELD_NUMBER = 1  # in the catalog; above that, which of its values this is, from 0
SEEN_BY = 2
FIELD_KEY = 3  # of chance
FIRST_KIND = 4  # the kinds that a zone holds, or that have a `var`
LAST_KIND = 5
FIELD_FAMILY = 6  # as FAMILY, for the things that have it
LOWEST = 7  # that a secret `var` is guessed to be
GUESSES = 8  # how many values it may have, from there on
HOLDS = 9
SHARED = 10  # whether its whole family has it
ORDERED = 11
IS_LIST = 12  # whether a `var` has a list of what it HOLDS
TOPIC = 13  # of a secret `var` that facts are told about, or 0

INDEX_SHIFT = 32  # in a FIELD_NUMBER
FIELD_MASK = (1 << INDEX_SHIFT) - 1
# Who a field is SEEN_BY. The seat is added to the last.
ALL, ITS_OWNER, NOBODY, ITS_TEAM, THE_OTHERS, ONE_SEAT = range(6)
PLAIN, MEMBER, THING, WHOLE_ZONE, PLAIN_LIST, THING_LIST = range(6)  # what a `var` HOLDS, or a lasting block KEEPS
UNSHOWN = -1  # a list or a zone, among what a hook TAKES

# A topic of facts. See facts.py.
SETS = 0  # the offset in a record of its first set
SET_SIZE = 1  # in words
TOPIC_FAMILY = 2  # as FAMILY
TOPIC_FIELD = 3  # the description of the `var` that it is about, or 0 for a face
FACES = 4  # a list of its possibilities, if those are faces

COMMON = -1  # the hearer of what everybody is told together; any other is a seat
SET_BITS = 60  # in each word of a set
FULL_WORD = (1 << SET_BITS) - 1
AS_IT_IS = -1  # in place of a set that stays the same
SAME_BACK, SAME_SHUFFLE, ANY_FACE = range(3)  # how far a guess may reach for a face that obeys the facts
TRIES_AT_BACKS = 20
ROUNDS_OF_SWAPS = 6
SALT_OF_FACTS = 3

# A hook.
POINT = 0
GUARD = 1  # an index in the table `guards`
BODY = 2  # an index in the table `bodies`, or for a modifier, in `amounts`
OPERATION = 3  # of a modifier
ABOUT = 4  # the position, from 1, of the argument that must be `self`; or 0
LASTING = 5  # whether it belongs to a lasting block
ONCE = 6  # whether it ends that block
HOOK_NUMBER = 7  # in the catalog
HOOK_NAME = 8  # a text
TRIGGERED = 9  # whether it is an `after` hook
TAKES = 10  # of an `after` hook or a modifier: a list of what sort of value each argument is
ARGUMENTS_TEXT = 11  # of an `after` hook: a phrase that shows those which are not UNSHOWN
SPOTS = 12  # of an `offer` or a `forbid`: a list of the menus and lines that it is about
LISTING = 13  # of an `offer`: an index in the table `offers`
YIELDS = 14  # of a `forbid`: whether it says `unless forced`

SET_TO, ADD, MULTIPLY, SUBTRACT, AT_LEAST, AT_MOST = range(6)  # operations

# A lasting block's description.
BLOCK_HOOKS = 0  # a list
MENTIONS = 1  # a list of the offsets in its record that hold things
AFTERWARDS = 2  # an index in the table `afterwards`
KEEPS = 3  # a list of what sort of value each of its CAPTURES is
BEGUN_IN_SECRET = 4  # whether a secret decides that it begins

# ---------------------------------------------------------------- the other arrays of a game

# An option, in `options`.
OPTION_KEY = 0  # of chance
BRANCH = 1  # the branch's number in the catalog, above a mask of the arguments that are things
ARGUMENTS = 2

RULED_OUT = -HUGE  # the key of an option that a search must not try
BRANCH_BITS = 62  # of a mask of branches
BRANCH_SHIFT = 16
THINGS_MASK = (1 << BRANCH_SHIFT) - 1

# A live hook, in `hooks`.
ENTRY_POINT, ENTRY_HOOK, ENTRY_THIS, ENTRY_SIZE = range(4)

# A hook that may apply, in `lists`. One that a player may have to pick has a note in front, for whoever listed it.
PAIR_HOOK, PAIR_THIS, PAIR_SIZE = range(3)
CANDIDATE_NOTE, CANDIDATE_HOOK, CANDIDATE_THIS, CANDIDATE_SIZE = range(4)

UNSETTLED, COUNTS, SWITCHED_OFF = range(3)  # the note of a modifier of `has_abilities`

# A trigger, in `triggers`. One with no hook is the `afterwards` of the block THIS, which an `at once` is holding.
TRIGGER_SIZE = 0  # of this record
DONE = 1  # whether it has begun to resolve
TRIGGER_HOOK = 2
THIS = 3
SINCE = 4  # the first departure that it looks back at
TOGETHER_UNTIL = 5  # the departures from there up to this one count as one
ARGUMENT_LEFT = 6  # the departure that decides who watches its effect, or NO_DEPARTURE
TRIGGER_ARGUMENTS = 7

# A note of a thing that left play, in `departures`. A departure goes by the address of its note.
DEPARTURE_SIZE = 0  # of this record
LEAVER = 1
RETURNED = 2  # whether it has come back since
STAND_IN = 3  # or 0 until a trigger needs one
HELD_FROM = 4  # the first departure of its `at once`, or else itself
WAS_CONTROLLER = 5
WAS_POSITION = 6
TABLE_THEN = 7  # where its copy of the table and the hooks is, laid out as in `past`; or 0 if it needs none
LAST_RECORD = 8  # the thing's record, and then a mark for each word of it that a trigger has set since

NO_DEPARTURE = -1
NO_ROOM_FOR_TABLE = -1

# A note of a secret that the script holds, in `notes`. After its operands comes its copy of memory, and then its size.
NOTE_SIZE = 0
SERIAL = 1  # what its tags call it by
RECIPE = 2  # an index in the table `recipes`
SORT_OF_VALUE = 3  # as for what a lasting block KEEPS
VALUE = 4
TOLD = 5  # the seats that know the value
ID_WHEN_NOTED = 6  # the last that had been given out, so that a thing with a later one has been shuffled since
ID_WHEN_TOLD = 7
OVERWRITTEN = 8  # a mask of the secret fields that have been set since
OPERAND_COUNT = 9
MEMORY = 10  # the offset of its copy, or 0 if it needs none
HOME = 11  # the field, or the word of a lasting block, that has the value with no tag; or 0
OPERANDS = 12

NO_NOTE = -1
IN_USE = 8  # added to the sort of value while unused notes are dropped
TABLE_OF_COPY = 5  # a copy of memory starts with the sizes of five arrays
TAGS = -(1 << 60)  # every tag is below this, and every value above
TAG_BIAS = 1 << 31

# A note's new value, on `building`, after its serial.
COUNT = 1
ITEMS = 2
SINGLE = -1  # the count of a value that is not a list

# The hash table in `tallies`.
TALLY_SLOTS = 256
TALLY_TRIES = 8  # how many slots a key looks through for one of its own
TALLY_BITS = 32  # of a count
TALLY_MASK = (1 << TALLY_BITS) - 1

# A copy of the table and the live hooks, in `past`.
OLD_TABLE_SIZE, OLD_HOOKS_SIZE, OLD_TABLE = range(3)

# Enough for an offset among the items that are being sorted, in `building`.
OFFSET_BITS = 24
OFFSET_MASK = (1 << OFFSET_BITS) - 1

LONGEST_SEARCHED = 64  # `distinct` sorts a longer list
USUAL_DEPTH = 4  # to go through so many things that lie one inside another costs no steps

# The phrases and branches that the runtime itself needs. lowering/catalog.py has them in this order.
THING_TEXT, HOOK_TEXT, SHUFFLE_PROMPT, TRIGGER_PROMPT, REPLACEMENT_PROMPT = range(5)
SHUFFLE_BRANCH, HOOK_BRANCH = range(2)

# ---------------------------------------------------------------- the job: a search, or a batch of games

BOT_SEED = 0
BUDGET = 1  # of the present search: a number of iterations, or GREEDY
HORIZON = 2  # how many decisions a playout may run to
THINKING = 3  # whether a search is under way
REAL = 4  # where in `saved` the true game is
WORLD = 5  # and this round's guessed one, or 0 until it is guessed
STEPS_LEFT = 6  # how many iterations
BUCKETS = 7  # `tree` starts with this many chains of nodes, and then has the contenders
CONTENDERS = 8  # how many options are still in the running
TURN = 9  # which of those is tried next
ROUND = 10  # how many worlds they have all been tried in
NEXT_CULL = 11  # the round before which the worse half is dropped
PATH = 12  # the last node of this iteration
STARTED = 13  # how many games of the batch
UNDER_WAY = 14  # whether the last of those has no row yet
TOGETHER = 15  # whether all the seats have one score in this world
FIRST_SCORE = 16  # the searching seat's, just after its own move
END_OF_REAL = 17
GUIDED = 18  # whether a trained player guides the present search
CONTEXTS = 19  # for each seat, a hash of what it has witnessed in this iteration

LOW, HIGH, RANGE_SIZE = range(3)  # a range of the numbers met so far
RANGES_SIZE = 2 * RANGE_SIZE
RANGES = CONTEXTS + limits.PLAYERS  # for each seat, the range of its payoffs and that of its scores
BUDGETS = RANGES + RANGES_SIZE * limits.PLAYERS  # for each seat
ATTEMPT = BUDGETS + limits.PLAYERS  # which guess a strategy is being followed in, from 1; or 0
ORDERS = ATTEMPT + 1  # for each seat, a list of its strategy's number and arguments; it is empty if it has none
ORDERS_SIZE = 2 + limits.STRATEGY_ARGUMENTS
SEEDS = ORDERS + ORDERS_SIZE * limits.PLAYERS  # of the batch's games, to the end of the array

GREEDY = -1
UNAIDED = -2  # the budget of a trained player that does not search
ATTEMPTS_AT_A_GUESS = 8  # for a strategy, since the rules may fail in a guessed world

# A copy of a game's memory, on `saved`, starts with the sizes of its arrays. See snapshots.py.
SIZES_IN_A_COPY = 11
DEPARTURES_IN_A_COPY = 9

# A node of the search, in `tree`: one seat's option after what that seat has witnessed.
NODE_KEY = 0
CHAIN = 1  # the next node in its bucket
ABOVE = 2  # the node before it in this iteration
MOVER = 3  # the seat
INDEX = 4  # of the option, when the node was made
VISITS = 5
OFFERS = 6  # in how many iterations it was on offer
OFFERED_AT = 7  # STEPS_LEFT in the last of those
PAYOFFS = 8  # the total over its visits
SCORES = 9  # likewise
LIKING = SCORES  # of a contender, in a search that a trained player guides

MOST_BUCKETS = 1 << 18
UNIT = 1 << 16  # 1 in fixed point
EXPLORATION = UNIT * 6 // 10  # how much doubt about an option counts in its favour
GLANCES = 6  # how many options a careful playout compares at each decision
CAREFUL_HORIZON = 24

# A row is a game's status, ending and decisions, then each payoff and each metric. A failed game has only zeros.
ROW_HEADER = 3
OUT_OF_STEPS = -1  # in place of the ending, in the row of a game that failed so

# The job of counting rows. It ends with the width of each of a seed's rows.
SEED_COUNT, CHAIN_COUNT, WORDS_OF_A_SEED, ROW_WIDTHS = range(4)
NEXT_WAY, FIRST_OF_WAY, WAY_TIMES, WAY_WORDS = range(4)  # an entry of its hash table

# ---------------------------------------------------------------- raw events
# Each is one of these numbers, followed by the words in its comment. A zone is its holder's id and its field's number,
# a mention is the three words of `tell` in mentions.py, and a text is a phrase's number and the values for its gaps.
# LIES_UNSEEN is added to the seats of a thing that is CREATED or MOVED unseen, and of one that was until it is SHOWN.

MENTION_KNOWN = 2
MENTION_SIZE = 3

AT = 0  # a site
ENTER = 1  # a routine, and a mention of its card if it has one
LEAVE = 2
BEGAN = 3  # the text of a phase's heading
CREATED = 4  # an id, a face's number, the owner's seat or -1, a zone, and the seats that know it
MOVED = 5  # an id, the zone that it left, the zone that it entered, its position or 0, and the seats that know it
CHANGED = 6  # an id, a field, its value (0 for a list), whether the engine reset it, and the items of a list
SHOWN = 7  # an id, and the seats that know it
SHUFFLED = 8  # a zone, the first new id, the seats that keep what they knew, its viewers, what was picked, the old ids
REMOVED = 9  # an id, and a zone
SAID = 10  # a text
CHOSE = 11  # a seat, an index, whether in secret, and the text of the label
FIRED = 12  # a hook, and a mention of its card
MODIFIED = 13  # a hook, its amount, how many older blocks have it too, and a mention of its card
ENDED = 14  # an ending, a status, and each seat's payoff
LASTING_BEGAN = 15  # for this and the next two, see `announce_block` in lasting_blocks.py
LASTING_CHANGED = 16
LASTING_ENDED = 17
APPENDED = 18  # as CHANGED, but with only the items that a list has gained
FACT_TOLD = 19  # an id, a topic, a hearer, and the words of a set that is added to the hearer's
FACT_REVISED = 20  # likewise, but the set takes the place of the hearer's

# ---------------------------------------------------------------- failures
# Those that any game can meet. The lowering numbers a script's own after them.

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
    "these cells are on different grids, so there is no distance between them",
    "a player, a cell or the game cannot be created",
    "so many things have left play together that the table from before this one was not kept",
    "the script has held so many secrets at once that they cannot be guessed at",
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
    TWO_GRIDS,
    NOT_A_DESIGN,
    TOO_MUCH_TO_RECALL,
    TOO_MANY_SECRETS,
) = range(len(FAILURES))
