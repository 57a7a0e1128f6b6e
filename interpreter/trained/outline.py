"""What trained players need to know of a game's scripts, beyond what its data says."""

from rulebender.dsl.program import BOOL, INT, TEXT, Enum, Field, FieldRole, Kind, Type
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.runtime.learning import learning_map as p


class Outline:
    """`words` are the start of the array LEARNT, and `traits` says where they describe each printed field."""

    def __init__(self, plan: Plan) -> None:
        self._layout = plan.layout
        self.words = [0] * p.LEARNT_HEADER
        self.traits: dict[Field, int] = {}
        self._summed: list[int] = []

        kinds = {first: self._kind(kind) for kind, (first, _) in self._layout.numbers.items()}
        self.words[p.KINDS] = self._add([kinds.get(number, 0) for number in range(max(kinds) + 1)])
        branches = [self._arguments(branch.arguments) for branch in plan.catalog.branches]
        self.words[p.BRANCHES] = self._add(branches)
        self.words[p.ALL_SUMMED] = self._list(self._summed)

    def _add(self, words: list[int]) -> int:
        self.words += words
        return len(self.words) - len(words)

    def _list(self, items: list[int]) -> int:
        return self._add([len(items), *items])

    def _kind(self, kind: Kind) -> int:
        named_kind, _ = self._layout.numbers[kind.named]
        traits = [self._trait(field) for field in kind.all_fields() if _is_trait(field)]
        summed = self._list([trait for trait in traits if trait in self._summed])
        return self._add([named_kind, int(kind.root.name == "Cell"), summed, len(traits), *traits])

    def _trait(self, field: Field) -> int:
        if field not in self.traits:
            is_summed = field.type is INT and field.kind.has_designs and len(self._summed) < p.MOST_TOTALS
            total = len(self._summed) + 1 if is_summed else 0
            self.traits[field] = self._add([self._layout.slots[field], _sort_of(field.type), total])
            if is_summed:
                self._summed.append(self.traits[field])
        return self.traits[field]

    def _arguments(self, types: tuple[Type, ...]) -> int:
        return self._list([_sort_of(type_) for type_ in types[: p.MOST_ARGUMENTS]])


def _is_trait(field: Field) -> bool:
    """Texts are left out, and so are the fields that every thing has, such as `copies`."""
    is_read = field.type is not TEXT and _sort_of(field.type) != p.UNREAD
    return field.role is FieldRole.PRINTED and field.kind.parent is not None and is_read


def _sort_of(type_: Type) -> int:
    if type_ is INT:
        return p.NUMBER
    if type_ is BOOL or type_ is TEXT or isinstance(type_, Enum):
        return p.WORD
    return p.THING if isinstance(type_, Kind) else p.UNREAD
