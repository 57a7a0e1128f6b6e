"""Where everything lies in the arrays of trained players. The runtime calls this module `p`."""

from rulebender.dsl import limits
from rulebender.interpreter.core_language import ROW as ROW

# ---------------------------------------------------------------- fractions

BITS = 14
ONE = 1 << BITS  # of a weight, an impression, a liking, a chance or a value
AMOUNT_BITS = 6
ONE_AMOUNT = 1 << AMOUNT_BITS  # how much of a feature there is
MOST_WEIGHT = 8 * ONE
MOST_IMPRESSION = 16 * ONE
LEAK_BITS = 3  # a negative item of an impression is divided by 8
STEADY = ROW - 1  # the item of an impression that is always ONE

# ---------------------------------------------------------------- choosing, searching and learning

BOLDNESS = 3  # a player that is not practising multiplies its likings by this

LEAST_LIKING = -8 * ONE  # of a contender, beside the favourite's
WEIGHT_OF_LIKING = ONE * 3 // 100  # in the merit of a contender that has been tried once
NEW_NODES = 2  # that an iteration adds to the tree, at least
MOST_DEPTH = 30  # of an iteration, in decisions
EXPLORATION = ONE  # how much an option's chance counts in its favour
DOUBT = ONE // 10  # what is taken off the worth of an option that has not been tried

VALUE_WEIGHT = ONE // 2  # how much wrong expectations count in a lesson, beside wrong moves
WHIM_CHANCE = ONE * 15 // 100  # that an option is liked more, in a game with whims
TRUST_IN_OUTCOME = ONE * 87 // 100  # how much of a surprise is passed back to the seat's decision before

# ---------------------------------------------------------------- learnt

# It starts with what the players need to know of the game's scripts.
KINDS = 0  # where each kind's outline is, by the kind's number
BRANCHES = 1  # where the list of each branch's sorts of argument is, by the branch's number
ALL_SUMMED = 2  # where the list of all the printed fields that have totals is
PLAYER_OF_SEAT = 3  # for each seat, where its trained player is, or 0
LEARNT_HEADER = PLAYER_OF_SEAT + limits.PLAYERS

# A kind's outline.
NAMED_KIND = 0  # the number of the kind that a script can name
IS_CELL = 1
SUMMED = 2  # where the list of its printed fields that have totals is
TRAITS = 3  # a list, of where each of its printed fields is described

# A printed field. One that is a number has a place in TOTALS, from 1, if there is room.
TRAIT_SLOT, TRAIT_SORT, TRAIT_TOTAL = range(3)
UNREAD, NUMBER, WORD, THING = range(4)  # sorts of value. A word is a member of an enum, or a text
MOST_ARGUMENTS = 8  # of an option, that are read

# A trained player.
INDEX = 0  # a hash table of pairs: a feature's key, and its row or IGNORED
INDEX_MASK = 1
WEIGHTS = 2  # its rows
PAYOFF_SCALE = 3  # the payoff that has the value ONE
PLAYER_SIZE = 4

IGNORED = 0
VALUE_ROWS = 1  # the first rows are for the payoff of the seat that is asked, of the next seat, and so on
FIRST_FEATURE_ROW = VALUE_ROWS + limits.PLAYERS
MOST_ROWS = 12_000

# ---------------------------------------------------------------- features
# A feature is four numbers. Its head has its sort, WHOSE it is, and on a grid, the seat that looks.
# interpreter/trained/features.py says what the other three are for each sort.

WHOSE_SHIFT = 8  # 0 for nobody's, 1 for the seat's own, 2 for the next seat's, and so on
SEAT_SHIFT = 16  # the seat plus 1
BYTE = 255

# A sort that is about a value takes three numbers: for how much, for which value, and for which thing.
HOW_MUCH, WHICH, WHICH_THING, VALUE_SORTS = range(4)
ALWAYS, ON_OFFER, HAS, LIES, STANDS, ZONE_SIZE, NEAR, TOTAL, TOTAL_LEAD, LEAD = range(10)
LINE, CARD, PLACE, HOLDS = range(LEAD + 1, LEAD + 5)
FIELD_OF = HOLDS + 1
FIELD_IN = FIELD_OF + VALUE_SORTS
UNDERFOOT = FIELD_IN + VALUE_SORTS
ARGUMENT = UNDERFOOT + VALUE_SORTS
PRINTED = ARGUMENT + VALUE_SORTS
ITS_FIELD = PRINTED + VALUE_SORTS

EXACT_NUMBERS = 7  # larger ones are rounded down to their first three bits
FIRST_PLACES = 3  # of an ordered zone, that are told apart
MOST_ITEMS = 16  # of a list or a zone, that are read for one feature

# ---------------------------------------------------------------- thoughts

PLAYER = 0  # the one that is thinking
WORK = 1  # how many features it has gone through, and the like
STEPS = 2  # how many the script has taken
LATEST = 3  # the last appraisal of the game that is being practised, or 0
ALLOWANCE = 4  # how many words of features that have no rows may be noted in each game
END_OF_ALLOWANCE = 5  # in `lessons`, for this game
CURIOSITY = 6  # how much practice rewards keeping options open
COUNTING = 7  # whether it counts what it chooses
UNFINISHED = 8  # the payoff of a game that is called off or stopped
SCORING = 9  # whether it reads the script's `score`
SCORE_WEIGHT = 10  # the value of a score that is SCORE_SPAN above SCORE_MIDDLE
SCORE_MIDDLE = 11
SCORE_SPAN = 12
LOWEST_SCORE = 13  # of those that games have ended on
HIGHEST_SCORE = 14
WHIM = 15  # the most that a whim adds to a liking
SCORES = 16  # each seat's, at the latest appraisal
AHEAD = SCORES + limits.PLAYERS  # for each seat, how the game went on from the appraisal after this one
BLANK = AHEAD + limits.PLAYERS * limits.PLAYERS  # zeros, to copy
BLAME = BLANK + 2 * ROW  # for each item of an impression, how much better it would have been if higher
BLAME += -BLAME % 8
TOTALS = BLAME + ROW  # for each printed number, its sum over the things of each seat
MOST_TOTALS = 24
PLACES = TOTALS + (MOST_TOTALS + 1) * limits.PLAYERS  # for each row, where it is in the list that is being made, or 0
APPRAISALS = PLACES + MOST_ROWS

# An appraisal: all that a player made of one decision. The table's features follow, and then the candidates.
IMPRESSION = 0
VALUES = ROW  # for each seat
MOVER = VALUES + limits.PLAYERS
EARLIER = MOVER + 1  # the appraisal before it in the game
CANDIDATES = MOVER + 2  # where the first is
END = MOVER + 3  # and where the last one ends
TAKEN = MOVER + 4  # the candidate
CANDIDATE_COUNT = MOVER + 5
APPRAISAL_SIZE = MOVER + 6

# A candidate: one option, for all those that come to the same thing. Its features follow.
NEXT_CANDIDATE, OPTION, OPTION_KEY, LIKING, CHANCE, CANDIDATE_SIZE = range(6)

# A feature in a list.
FEATURE_ROW, AMOUNT, FEATURE_SIZE = range(3)

MOST_CANDIDATES = 2_000  # further options are not looked at
MOST_THOUGHTS = 3_000_000  # a practice game is stopped when its appraisals fill this many words
MOST_DECISIONS = 4_000  # or after this many decisions

# ---------------------------------------------------------------- lessons
# For each row, a row of how much better play would be if its weights were higher, and then some counts.

FIRST_HALF, SECOND_HALF, HALF_SIZE = 0, 3, 3
OFFERED, CHOSEN, BY_CHANCE = range(HALF_SIZE)  # the last is how often a random player would have, times ONE
LESSON_COUNTS = ROW
LAST_OFFERED = LESSON_COUNTS + 2 * HALF_SIZE
LESSON_SIZE = ROW + 8

# The first row is not a feature's, and has totals instead.
APPRAISED, SURPRISE = range(2)

# The features that had no rows follow the lessons, as four numbers each.
MOST_NEW_WORDS = 4 * 20_000  # in all the games of a batch
