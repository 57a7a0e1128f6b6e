"""The faces that the script has not told apart.

At first all the faces of a family are one *lump*. A lump is split when a run asks something that its faces would answer
differently, and then only by that answer. So to a script that asks only `card.cost <= 2`, a deck has two sorts of card.
A set of lumps is a mask, with the bit `1 << number` for each.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator

from rulebender.interpreter.exact.unknowns import StartOver
from rulebender.interpreter.runtime import memory_map as m


class Lumps:
    def __init__(self, faces: Iterable[int], data: list[int]) -> None:
        self.faces = list(_grouped(faces, lambda face: data[face + m.FAMILY]).values())
        self._sorted: dict[Hashable, dict[int, int]] = {}
        self.masks = self._masks_by_face()

    def some_face(self, mask: int) -> int:
        return self.faces[mask.bit_length() - 1][0]

    def only_face(self, mask: int) -> int | None:
        """The face, if these lumps have just one."""
        if mask.bit_count() == 1 and len(self.faces[mask.bit_length() - 1]) == 1:
            return self.some_face(mask)
        return None

    def sorted_by(self, mask: int, question: Hashable, answer: Callable[[int], int]) -> dict[int, int]:
        """The lumps that give each answer, of those in the mask. `question` names `answer`, which is given a face."""
        found = self._sorted.get((mask, question))
        if found is None:
            found = self._sorted[mask, question] = self._sort(mask, answer)
        return found

    def _masks_by_face(self) -> dict[int, int]:
        return {face: 1 << number for number, faces in enumerate(self.faces) for face in faces}

    def _sort(self, mask: int, answer: Callable[[int], int]) -> dict[int, int]:
        masks: dict[int, int] = {}
        count = len(self.faces)
        for number in numbers_in(mask):
            (given, self.faces[number]), *others = _grouped(self.faces[number], answer).items()
            self.faces += [faces for _, faces in others]
            masks[given] = masks.get(given, 0) | 1 << number
        if len(self.faces) > count:
            self._sorted.clear()
            self.masks = self._masks_by_face()
            raise StartOver
        return masks


def numbers_in(mask: int) -> Iterator[int]:
    return (number for number in range(mask.bit_length()) if mask >> number & 1)


def _grouped(faces: Iterable[int], answer: Callable[[int], int]) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for face in faces:
        groups.setdefault(answer(face), []).append(face)
    return groups
