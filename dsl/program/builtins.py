"""The built-in functions. Each one's meaning is the function of its name in interpreter/runtime/library.py."""

from attrs import frozen


@frozen
class Builtin:
    """Types are named: `int`, `bool`, a built-in kind, `zone`, `list` (of anything), `ints` or `bools`.

    A result may also be `item` (of the first argument), `same` (as the first argument) or `several` (a list of it).
    `says` is its wording on cards, with `{0}` and `{1}` for the arguments. One that takes a single thing can also be
    read like a field.
    """

    name: str
    parameters: tuple[str, ...]
    result: str
    says: str
    help: str


BUILTINS = {
    builtin.name: builtin
    for builtin in (
        Builtin("count", ("list",), "int", "the number of {0}", "How many items a list or zone has."),
        Builtin("sum", ("ints",), "int", "the total of {0}", "The total of a list of numbers."),
        Builtin("first", ("list",), "item", "the first of {0}", "The first item, or `none`."),
        Builtin("last", ("list",), "item", "the last of {0}", "The last item, or `none`."),
        Builtin("reversed", ("list",), "same", "{0} in reverse order", "The list from last to first."),
        Builtin("distinct", ("list",), "same", "{0}", "The list with each item once, where it first comes."),
        Builtin("any", ("list",), "bool", "there is {0}", "Whether any is true; of other lists, whether there is one."),
        Builtin("all", ("bools",), "bool", "always {0}", "Whether every one is true."),
        Builtin("min", ("ints",), "int", "the least of {0}", "The lowest of some numbers, or of a list (0 if empty)."),
        Builtin("max", ("ints",), "int", "the most of {0}", "The highest of some numbers, or of a list (0 if empty)."),
        Builtin("abs", ("int",), "int", "the size of {0}", "A number without its sign."),
        Builtin("roll", ("int",), "int", "a roll of a {0}-sided die", "A random number from 1 to this."),
        Builtin("position", ("Thing",), "int", "the position of {0}", "Its place in its zone, from 1; 0 if in none."),
        Builtin("zone", ("Thing",), "zone", "where {0} is", "The zone that it lies in."),
        Builtin("holder", ("Thing",), "Thing", "the holder of {0}", "The player or thing whose zone it lies in."),
        Builtin("controller", ("Thing",), "Player", "the controller of {0}", "Who has it, or else its owner."),
        Builtin("next", ("Player",), "Player", "the player after {0}", "The next player round the table."),
        Builtin("neighbours", ("Cell",), "several", "the spaces next to {0}", "The cells one step away."),
        Builtin("adjacent", ("Cell", "Cell"), "bool", "{0} is next to {1}", "Whether two cells are one step apart."),
        Builtin("distance", ("Cell", "Cell"), "int", "the distance from {0} to {1}", "The steps between two cells."),
    )
}
