"""The features of what a seat has been told: one for each design or value that a fact could rule out."""

from rulebender.dsl.program import Field, Kind, SeenBy, ZoneOf
from rulebender.interpreter.decoding.reader import contents
from rulebender.interpreter.encoding.pieces import FieldPart, Pieces, Sparse
from rulebender.interpreter.runtime import memory_map as m


class TopicFeatures:
    """For one seat and one topic, which goes by its address in the data. `subject` begins each name."""

    def __init__(self, pieces: Pieces, seat: int, topic: int, subject: str) -> None:
        self._facts = pieces.reader.facts
        self._seat = seat
        self._topic = topic
        possibilities = self._facts.possibilities(topic)
        if pieces.data[topic + m.TOPIC_FIELD]:
            self.names = [f"{subject}is not {value}" for value in possibilities]
        else:
            self.names = [f"{subject}is not {pieces.name(face)}" for face in possibilities if isinstance(face, int)]

    def write(self, table: list[int], thing: int, first: int, found: Sparse) -> None:
        """It adds to what is there, so that several things can be counted."""
        for possibility in self._facts.ruled_out_for(table, thing, self._topic, self._seat):
            found[first + possibility] = found.get(first + possibility, 0) + 1


def of_field(pieces: Pieces, seat: int, field: Field, part: FieldPart, subject: str) -> TopicFeatures:
    description = pieces.reader.plan.described(field)[part.slot - pieces.layout.slots[field]]
    return TopicFeatures(pieces, seat, pieces.data[description + m.TOPIC], f"{subject} ")


class ZoneFacts:
    """How many of a zone's things each possibility is ruled out for. Where their order counts, each also has a row."""

    def __init__(self, pieces: Pieces, seat: int, zone: Field, at: int, *, label: str, first: int, depth: int) -> None:
        assert isinstance(zone.type, ZoneOf)
        self._at = at
        self._first = first
        self._topics = _topics_in(pieces, seat, zone, zone.type.item.root)
        columns = [name for topic in self._topics for name in topic.names]
        self._width = len(columns)
        self._rows = depth if zone.ordered or zone.in_play or zone.seen_by is SeenBy.NOBODY else 0
        self.names = [f"{label} count that {column}" for column in columns]
        for row in range(self._rows):
            self.names += [f"{label}[{row + 1}] {column}" for column in columns]

    def write(self, table: list[int], found: Sparse) -> None:
        for row, thing in enumerate(contents(table, self._at)):
            start = self._first
            for topic in self._topics:
                topic.write(table, thing, start, found)
                if row < self._rows:
                    topic.write(table, thing, start + (row + 1) * self._width, found)
                start += len(topic.names)


def _topics_in(pieces: Pieces, seat: int, zone: Field, root: Kind) -> list[TopicFeatures]:
    found = []
    for topic in pieces.layout.topics.values():
        if topic.root is root and topic.var:
            found += [of_field(pieces, seat, topic.var, part, part.name) for part in pieces.parts_of(topic.var, seat)]
        elif topic.root is root and zone.keeps_secrets:
            found.append(TopicFeatures(pieces, seat, pieces.reader.plan.topic(root), ""))
    return found
