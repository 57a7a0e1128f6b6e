"""Constants as text."""

from rulebender.dsl.program.declarations import Constant, Deck, Design, Member, Param


def show(value: Constant) -> str:
    """A constant as it is typed in a setting."""
    match value:
        case bool():
            return str(value).lower()
        case None:
            return "none"
        case Member() | Design() | Deck() | Param():
            return value.name
        case tuple():
            return ", ".join(map(show, value))
    return str(value)
