"""Constants as text."""

from rulebender.dsl.program.declarations import Constant, Deck, Design, Member, Param, Template

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "{": "{{", "}": "}}", "\n": " "})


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


def quoted(text: str | Template) -> str:
    """A text as a script writes it, which is on one line."""
    written = ""
    for part in text.parts if isinstance(text, Template) else (text,):
        written += part.translate(_ESCAPES) if isinstance(part, str) else f"{{{part.name}}}"
    return f'"{written}"'
