"""The choices of word that a script makes, which the checked program keeps as they were written."""

from enum import StrEnum

# `effect set life` is named "set life". With its space, that can be the name of nothing else.
SETTER_PREFIX = "set "


class FieldRole(StrEnum):
    PRINTED = "printed"
    VAR = "var"
    ZONE = "zone"


class Role(StrEnum):
    """What a routine is for. A script declares the first five by these words, and the checker makes the others."""

    EFFECT = "effect"
    PHASE = "phase"
    VALUE = "value"
    ABILITY = "ability"  # only a signature, which each card fills with an `on` block
    ON = "on"
    HOOK = "hook"
    GAME = "game"
    STRATEGY = "strategy"
    CHECK = "check"  # an invariant, a metric, a rule of legality or a step of a test


class Timing(StrEnum):
    """When a hook acts. The last two cannot be written: they time the end of a lasting block."""

    BEFORE = "before"
    INSTEAD = "instead"
    AFTER = "after"
    MODIFY = "modify"
    OFFER = "offer"
    FORBID = "forbid"
    STARTS = "starts"
    ENDS = "ends"


class Operation(StrEnum):
    """What a modifier does to a value, in the order in which modifiers apply."""

    NONE = ""  # of a hook that is not a modifier
    SET_TO = "set to"
    ADD = "add"
    MULTIPLY_BY = "multiply by"
    SUBTRACT = "subtract"
    AT_LEAST = "at least"
    AT_MOST = "at most"


class Moment(StrEnum):
    """When an invariant is checked: between any two steps of the game, or around one effect."""

    ALWAYS = ""
    BEFORE = "before"
    AFTER = "after"


class Ranking(StrEnum):
    NONE = ""
    LOWEST = "lowest"
    HIGHEST = "highest"
    SORTED = "sorted"


class ChoiceForm(StrEnum):
    ONE = "one"
    MAY = "may"
    EXACTLY = "exactly"
    UP_TO = "up to"
    ORDER = "order"
    AGREE = "agree"


class Assignment(StrEnum):
    SET = "="
    ADD = "+="
    SUBTRACT = "-="


class Outcome(StrEnum):
    """What an `end with` says of the players."""

    NONE = ""
    WON = "won"
    LOST = "lost"
    UNFINISHED = "unfinished"


class Until(StrEnum):
    """What ends a lasting block, besides `once` and `expire`."""

    NONE = ""
    END = "end"
    END_NEXT = "end next"
    START = "start"
    LEAVES = "leaves"


class Sign(StrEnum):
    """An operator, as it is written. The checker reduces these to the fewer of `program.Operator`."""

    BRACKETS = "()"
    IF = "if"
    OR = "or"
    AND = "and"
    NOT = "not"

    IS = "is"
    IS_NOT = "is not"
    EQUAL = "=="
    UNEQUAL = "!="
    LESS = "<"
    AT_MOST = "<="
    GREATER = ">"
    AT_LEAST = ">="
    IN = "in"
    NOT_IN = "not in"
    IS_IN_PLAY = "is in play"
    IS_NOT_IN_PLAY = "is not in play"

    RANGE = ".."
    PLUS = "+"
    MINUS = "-"  # of two operands, or of one
    TIMES = "*"
    DIVIDE = "/"
    REMAINDER = "%"

    TOP = "top"  # of a list, perhaps after a number
    BOTTOM = "bottom"
    AS = "as"
    DURING = "during"
    THE = "the"
    RANDOM = "random"

    ONLY = "only"  # `only "Work", "Bet" are offered`
    KNOWS = "knows"
    DOES_NOT_KNOW = "does not know"
    IS_LOGGED_FOR = "is logged for"
    IS_NOT_LOGGED_FOR = "is not logged for"


# The operators that only a test can work out.
OBSERVATIONS = (Sign.ONLY, Sign.KNOWS, Sign.DOES_NOT_KNOW, Sign.IS_LOGGED_FOR, Sign.IS_NOT_LOGGED_FOR)


class Legality(StrEnum):
    """What a rule of legality judges."""

    SETTINGS = "legal"
    DECK = "legal deck"
    UNSOUND = "unsound"


class Responder(StrEnum):
    """For whom a line of a test speaks."""

    PLAYER = "answer"
    CHANCE = "chance"
