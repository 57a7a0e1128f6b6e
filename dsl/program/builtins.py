"""The built-in functions: one entry for each, in one table.

The checker, the wording of cards and the editor all read `BUILTINS`. So an entry is all that a new function needs, as
long as its meaning can be written in the rules language:

    Builtin(
        name="clamp",
        takes={"number": Shape.INT, "low": Shape.INT, "high": Shape.INT},
        gives=Shape.INT,
        meaning="max(low, min(high, number))",
        says="{number}, kept between {low} and {high}",
        help="The number, or the nearer end if it lies outside the range.",
    )

Such a meaning is checked as the body of a `value`, so each argument is worked out once. It sees its parameters and the
other built-in functions, and none of a script's names. A meaning that the language cannot express is a `Primitive`,
which the interpreter must implement too.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Literal

from attrs import frozen

from rulebender.dsl.program.tags import Operator, Primitive


class Shape(StrEnum):
    """The type of a parameter or a result. The kinds of a game do not exist yet when the table is written."""

    INT = "int"
    BOOL = "bool"
    THING = "Thing"
    PLAYER = "Player"
    CELL = "Cell"
    ZONE = "zone"
    LIST = "list"  # of anything
    INTS = "ints"
    BOOLS = "bools"

    # A result may follow from the type of the first argument.
    SAME = "same"  # that type
    ITEM = "item"  # one of its items
    SEVERAL = "several"  # a list of it


@frozen(kw_only=True)
class Builtin:
    """A function that every script can call. One that takes a single thing can also be read like a field.

    `meaning` is an expression over the names in `takes`, or a primitive. A die roll is neither: it stands for the
    language's own `random from`, because a value cannot draw on chance.

    `says` is the wording on cards, with a parameter's name in braces where its argument goes. It is a statement if the
    function gives true or false, and a noun phrase otherwise. `help` is what the editor shows.
    """

    name: str
    takes: Mapping[str, Shape]
    gives: Shape
    meaning: Primitive | Literal[Operator.RANDOM] | str
    says: str
    help: str

    @property
    def parameters(self) -> tuple[Shape, ...]:
        return tuple(self.takes.values())

    def worded(self, arguments: Sequence[str]) -> str:
        """Its `says`, with these words for the arguments."""
        return self.says.format_map(dict(zip(self.takes, arguments, strict=True)))


_TABLE = (
    Builtin(
        name="count",
        takes={"items": Shape.LIST},
        gives=Shape.INT,
        meaning=Primitive.COUNT,
        says="the number of {items}",
        help="How many items a list or zone has.",
    ),
    Builtin(
        name="sum",
        takes={"numbers": Shape.INTS},
        gives=Shape.INT,
        meaning=Primitive.SUM,
        says="the total of {numbers}",
        help="The total of a list of numbers.",
    ),
    Builtin(
        name="first",
        takes={"items": Shape.LIST},
        gives=Shape.ITEM,
        meaning=Primitive.FIRST,
        says="the first of {items}",
        help="The first item, or `none`.",
    ),
    Builtin(
        name="last",
        takes={"items": Shape.LIST},
        gives=Shape.ITEM,
        meaning=Primitive.LAST,
        says="the last of {items}",
        help="The last item, or `none`.",
    ),
    Builtin(
        name="reversed",
        takes={"items": Shape.LIST},
        gives=Shape.SAME,
        meaning=Primitive.REVERSED,
        says="{items} in reverse order",
        help="The list from last to first.",
    ),
    Builtin(
        name="distinct",
        takes={"items": Shape.LIST},
        gives=Shape.SAME,
        meaning=Primitive.DISTINCT,
        says="{items}",
        help="The list with each item once, where it first comes.",
    ),
    Builtin(
        name="any",
        takes={"items": Shape.LIST},
        gives=Shape.BOOL,
        meaning=Primitive.ANY,
        says="there is {items}",
        help="Whether any is true; of other lists, whether there is one.",
    ),
    Builtin(
        name="all",
        takes={"truths": Shape.BOOLS},
        gives=Shape.BOOL,
        meaning=Primitive.ALL,
        says="always {truths}",
        help="Whether every one is true.",
    ),
    Builtin(
        name="min",
        takes={"numbers": Shape.INTS},
        gives=Shape.INT,
        meaning=Primitive.MIN,
        says="the least of {numbers}",
        help="The lowest of some numbers, or of a list (0 if empty).",
    ),
    Builtin(
        name="max",
        takes={"numbers": Shape.INTS},
        gives=Shape.INT,
        meaning=Primitive.MAX,
        says="the most of {numbers}",
        help="The highest of some numbers, or of a list (0 if empty).",
    ),
    Builtin(
        name="abs",
        takes={"number": Shape.INT},
        gives=Shape.INT,
        meaning=Primitive.ABS,
        says="the size of {number}",
        help="A number without its sign.",
    ),
    Builtin(
        name="roll",
        takes={"sides": Shape.INT},
        gives=Shape.INT,
        meaning=Operator.RANDOM,
        says="a roll of a {sides}-sided die",
        help="A random number from 1 to this.",
    ),
    Builtin(
        name="position",
        takes={"thing": Shape.THING},
        gives=Shape.INT,
        meaning=Primitive.POSITION,
        says="the position of {thing}",
        help="Its place in its zone, from 1; 0 if in none.",
    ),
    Builtin(
        name="zone",
        takes={"thing": Shape.THING},
        gives=Shape.ZONE,
        meaning=Primitive.ZONE,
        says="where {thing} is",
        help="The zone that it lies in.",
    ),
    Builtin(
        name="holder",
        takes={"thing": Shape.THING},
        gives=Shape.THING,
        meaning=Primitive.HOLDER,
        says="the holder of {thing}",
        help="The player or thing whose zone it lies in.",
    ),
    Builtin(
        name="controller",
        takes={"thing": Shape.THING},
        gives=Shape.PLAYER,
        meaning=Primitive.CONTROLLER,
        says="the controller of {thing}",
        help="Who has it, or else its owner.",
    ),
    Builtin(
        name="next",
        takes={"player": Shape.PLAYER},
        gives=Shape.PLAYER,
        meaning=Primitive.NEXT,
        says="the player after {player}",
        help="The next player round the table.",
    ),
    Builtin(
        name="neighbours",
        takes={"cell": Shape.CELL},
        gives=Shape.SEVERAL,
        meaning=Primitive.NEIGHBOURS,
        says="the spaces next to {cell}",
        help="The cells one step away.",
    ),
    Builtin(
        name="adjacent",
        takes={"one": Shape.CELL, "other": Shape.CELL},
        gives=Shape.BOOL,
        meaning=Primitive.ADJACENT,
        says="{one} is next to {other}",
        help="Whether two cells are one step apart.",
    ),
    Builtin(
        name="distance",
        takes={"one": Shape.CELL, "other": Shape.CELL},
        gives=Shape.INT,
        meaning=Primitive.DISTANCE,
        says="the distance from {one} to {other}",
        help="The steps between two cells.",
    ),
)

BUILTINS = {builtin.name: builtin for builtin in _TABLE}
