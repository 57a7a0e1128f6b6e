"""The cards that a log names. A text keeps only a card's name, as its id may since have been shuffled away."""

from rulebender.interpreter.history import events as e
from rulebender.workbench.table.artwork import Artwork, Json

FIXTURES = ("Game", "Player", "Cell")


def cards_named(event: e.Event) -> list[str]:
    """Those that the reader knows."""
    if not isinstance(event, (e.Said, e.Chose)):
        return []
    return [mention.name for mention in e.mentions(event.words) if mention.name and mention.kind not in FIXTURES]


def face_named(artwork: Artwork, name: str) -> Json | None:
    """None if several designs share the name, as icons may."""
    numbers = [face.number for face in artwork.box.faces if face.name == name]
    return artwork.face(numbers[0]) if len(numbers) == 1 else None


def has_words(artwork: Artwork, name: str) -> bool:
    """Whether there is more to a card than its name and its tags."""
    face = face_named(artwork, name)
    return face is not None and any(face[part] for part in ("text", "rows", "stats", "cost"))
