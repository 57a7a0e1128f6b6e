"""A compiled program under one choice of settings. Settings change only its data, so they cost no compiling."""

from attrs import frozen

from rulebender.dsl.cache.memos import Memo
from rulebender.dsl.program import Design
from rulebender.dsl.settings import Settings
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.runtime import memory_map as m


@frozen(eq=False)
class Settled:
    compiled: Compiled
    data: list[int]
    reader: Reader

    @classmethod
    def of(cls, compiled: Compiled, settings: Settings) -> "Settled":
        data, strings = compiled.plan.fill(settings)
        texts = Memo("card texts", compiled.key) if compiled.key and settings.are_the_defaults else None
        return cls(compiled, data, Reader(compiled.plan, settings, data, strings, texts))

    def word_for(self, design: Design) -> int:
        """A design as the engine passes it about."""
        return -self.compiled.plan.face(design)

    def ban(self, card: Design, seats: tuple[int, ...], stand_in: Design | None) -> None:
        self.data[m.BANNED_STAND_IN] = self.compiled.plan.face(stand_in) if stand_in else 0
        self.data[m.BANNED_FACE] = self.compiled.plan.face(card)
        self.data[m.BANNED_SEATS] = sum(1 << seat for seat in seats)

    def reprint(self, card: Design, model: Design) -> None:
        """Gives a card all that is printed on another, but for its number of copies."""
        plan = self.compiled.plan
        old = plan.face(card)
        new = plan.face(model)
        size = plan.layout.face_size[card.kind.root]
        copies_at = old + plan.layout.slots[plan.thing.fields["copies"]]
        copies = self.data[copies_at]
        self.data[old : old + size] = self.data[new : new + size]
        self.data[copies_at] = copies
