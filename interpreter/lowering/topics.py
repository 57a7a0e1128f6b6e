"""Finds what a script tells facts about, and gives the facts their room. runtime/facts.py says what a topic is."""

from collections.abc import Iterable

from attrs import define, field

from rulebender.dsl.program import Design, Field, Kind, Program, tree as t
from rulebender.dsl.program.facts import designs_of_family, most_values, secret_field, subjects_in
from rulebender.interpreter.runtime import memory_map as m


@define(eq=False)
class Topic:
    """The faces of the family `root`, which are its `designs`, or else a secret field.

    A record has its sets from `slot` on: `size` words for each value of the field, or just once for a face.
    """

    root: Kind
    var: Field | None
    set_size: int
    size: int
    designs: dict[Design, int] = field(factory=dict)
    slot: int = 0

    def description(self, family: int, index: int = 0, field: int = 0, faces: int = 0) -> dict[int, int]:
        """Its record in the data, by offsets. Each value of a field with keys has its own, by its `index`."""
        sets = self.slot + index * self.size
        return {m.SETS: sets, m.SET_SIZE: self.set_size, m.TOPIC_FAMILY: family, m.TOPIC_FIELD: field, m.FACES: faces}

    def possibility(self, design: Design) -> int:
        """A design that the script does not name comes after the others, and is never ruled out."""
        return self.designs.get(design, len(self.designs))


def about(node: t.Tell) -> Field | Kind:
    """The secret field that it is about, or else the topmost kind of the thing."""
    subject = subjects_in(node.what)[0]
    if var := secret_field(subject):
        return var
    assert isinstance(subject.type, Kind)
    return subject.type.root


def topics_in(program: Program, nodes: Iterable[t.Node]) -> dict[Field | Kind, Topic]:
    subjects = dict.fromkeys(about(node) for node in nodes if isinstance(node, t.Tell))
    return {subject: _topic(program, subject) for subject in subjects}


def _topic(program: Program, subject: Field | Kind) -> Topic:
    _, most_seats = program.seats
    hearers = most_seats + 1
    if isinstance(subject, Field):
        set_size = _words_for(most_values(subject) or 0)
        return Topic(subject.kind.root, subject, set_size, hearers * set_size)
    designs = {design: number for number, design in enumerate(designs_of_family(program, subject))}
    set_size = _words_for(len(designs) + 1)
    return Topic(subject, None, set_size, hearers * set_size, designs)


def _words_for(possibilities: int) -> int:
    return max(possibilities - 1, 0) // m.SET_BITS + 1
