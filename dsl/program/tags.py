"""The tags that only a checked program has. Those that a script writes are in parsing/tags.py."""

from enum import StrEnum

from rulebender.dsl.parsing.tags import Operation

# The operations of modifiers, in the order in which they apply.
OPERATIONS = tuple(operation for operation in Operation if operation is not Operation.NONE)


class SeenBy(StrEnum):
    ALL = "all"
    OWNER = "owner"
    NOBODY = "nobody"
    TEAM = "team"  # the owner, and the players with the same `team`
    OTHERS = "others"  # all but the owner


TEAM = "team"  # the name of the field that says which team a player is on


class CallMode(StrEnum):
    PLAIN = "plain"
    ORIGINAL = "original"  # the code that was replaced, without hooks
    ONWARD = "onward"  # an `instead of` lets its effect go on


class Operator(StrEnum):
    """What is left of the language's operators once they are checked: `a != b` has become `not (a == b)`."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"
    LESS = "<"
    AT_MOST = "<="
    GREATER = ">"
    AT_LEAST = ">="
    EQUAL = "=="
    SAME_DESIGN = "same design"  # a thing, and a design
    AND = "and"  # any number of operands
    OR = "or"  # any number of operands
    NOT = "not"
    IF = "if"  # a condition, and two values
    RANGE = "range"
    LIST = "list"  # its items
    JOIN = "join"
    WITHOUT = "without"
    IN = "in"  # an item, and a list
    IN_PLAY = "in play"
    EMPTY = "empty"
    CONTENTS = "contents"  # a zone as a list
    AT = "at"  # a list, and a position
    TOP = "top"  # a number, and a list
    BOTTOM = "bottom"  # a number, and a list
    THE = "the"
    PLAYERS = "players"
    RANDOM = "random"
    OLD = "old"


class Primitive(StrEnum):
    """The built-in functions that the engine itself implements. Each has an entry of its name in builtins.py."""

    COUNT = "count"
    SUM = "sum"
    FIRST = "first"
    LAST = "last"
    REVERSED = "reversed"
    DISTINCT = "distinct"
    ANY = "any"
    ALL = "all"
    MIN = "min"
    MAX = "max"
    ABS = "abs"
    POSITION = "position"
    ZONE = "zone"
    HOLDER = "holder"
    CONTROLLER = "controller"
    NEXT = "next"
    NEIGHBOURS = "neighbours"
    ADJACENT = "adjacent"
    DISTANCE = "distance"
