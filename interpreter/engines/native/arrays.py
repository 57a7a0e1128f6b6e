"""Reading, writing and resizing the arrays, as LLVM instructions. `%m` points at the arena.

Every access carries an alias tag. The tags tell the optimiser that a store to one array, one size or one register
leaves all the others alone, which it could not work out, since they all lie in one block.
"""

from collections.abc import Sequence

from attrs import frozen

from rulebender.interpreter.core_language import ROW, Array
from rulebender.interpreter.engines.native import arena
from rulebender.interpreter.engines.native.instructions import Instructions, Operand
from rulebender.interpreter.runtime import memory_map as m

# The numbers of the module's metadata. The tags come first, and of them first those of the arrays' items.
_SIZE_TAGS = len(Array)
_REGISTER_TAGS = 2 * len(Array)
_TAG_COUNT = _REGISTER_TAGS + m.REGISTER_COUNT
_ROOT = 2 * _TAG_COUNT  # between the tags and this, each tag has a type of its own
_EMPTY = _ROOT + 1

_ROW = f"<{ROW} x i64>"


def metadata() -> str:
    lines = [f'!{_ROOT} = !{{!"arena"}}', f"!{_EMPTY} = !{{}}"]
    lines += [f'!{_TAG_COUNT + tag} = !{{!"{tag}", !{_ROOT}}}' for tag in range(_TAG_COUNT)]
    lines += [f"!{tag} = !{{!{_TAG_COUNT + tag}, !{_TAG_COUNT + tag}, i64 0}}" for tag in range(_TAG_COUNT)]
    return "\n".join(lines)


@frozen
class Item:
    """Where one item of an array lies."""

    pointer: str
    tag: int


class Arrays:
    def __init__(self, out: Instructions) -> None:
        self._out = out

    def word(self, offset: int, index: Operand = 0) -> str:
        """A pointer to a word of the arena."""
        if isinstance(index, int):
            return self._out.let(f"getelementptr inbounds i64, ptr %m, i64 {offset + index}")
        indexed = self._out.let(f"getelementptr inbounds i64, ptr %m, i64 {index}")
        return self._out.let(f"getelementptr inbounds i64, ptr {indexed}, i64 {offset}")

    def fixed_item(self, array: Array, index: int) -> Item:
        pointer = self.word(arena.START[array], index & arena.ROOM[array] - 1)
        if array is Array.REGISTERS:
            return Item(pointer, _REGISTER_TAGS + index)
        return Item(pointer, array)

    def item(self, array: Array, index: Operand, offset: int) -> Item:
        """The item at `index + offset`, where the offset is within the arena's slack."""
        masked = self._out.let(f"and i64 {index}, {arena.ROOM[array] - 1}")
        return Item(self.word(arena.START[array] + offset, masked), array)

    def load(self, item: Item) -> str:
        instruction = f"load i64, ptr {item.pointer}, !tbaa !{item.tag}"
        if item.tag == Array.DATA:
            instruction += f", !invariant.load !{_EMPTY}"
        return self._out.let(instruction)

    def store(self, item: Item, value: Operand) -> None:
        self._out.do(f"store i64 {value}, ptr {item.pointer}, !tbaa !{item.tag}")

    def size(self, array: Array) -> str:
        return self.load(self._size_word(array))

    def resize(self, array: Array, size: Operand) -> None:
        self.store(self._size_word(array), size)

    def truncate(self, array: Array, size: Operand) -> None:
        smaller = self._out.let(f"call i64 @llvm.umin.i64(i64 {size}, i64 {self.size(array)})")
        self.resize(array, smaller)

    def push(self, array: Array, values: Sequence[Operand]) -> None:
        end = self._grow(array, len(values))
        for offset, value in enumerate(values, arena.START[array]):
            self.store(Item(self.word(offset, end), array), value)

    def push_if(self, truth: str, array: Array, values: Sequence[Operand]) -> None:
        """The items are written either way, since what follows an array's end is never read."""
        end = self.size(array)
        grown = self._out.let(f"add i64 {end}, {self.select(truth, len(values), 0)}")
        self._out.require(f"ule i64 {grown}, {arena.ROOM[array]}")
        self.resize(array, grown)
        for offset, value in enumerate(values, arena.START[array]):
            self.store(Item(self.word(offset, end), array), value)

    def select(self, truth: str, then: Operand, otherwise: Operand) -> str:
        """It is marked so that LLVM does not turn it back into a jump."""
        return self._out.let(f"select i1 {truth}, i64 {then}, i64 {otherwise}, !unpredictable !{_EMPTY}")

    def pop(self, array: Array, variables: Sequence[str]) -> None:
        end = self._out.let(f"sub i64 {self.size(array)}, {len(variables)}")
        self._out.require(f"sge i64 {end}, 0")
        self.resize(array, end)
        for offset, variable in enumerate(variables, arena.START[array]):
            self._out.assign(variable, self.load(Item(self.word(offset, end), array)))

    def copy(self, array: Array, source: Array, start: Operand, count: Operand) -> None:
        out = self._out
        some = out.new_name()
        done = out.new_name()
        out.fork(f"sgt i64 {count}, 0", some, done)
        out.label(some)
        out.require(f"ule i64 {start}, {arena.ROOM[source]}")
        stop = out.let(f"add i64 {start}, {count}")
        out.require(f"ule i64 {stop}, {arena.ROOM[source]}")
        destination = self.word(arena.START[array], self._grow(array, count))
        origin = self.word(arena.START[source], start)
        out.do(f"call void @copy(ptr {destination}, ptr {origin}, i64 {count})")
        out.label(done)

    def sort(self, array: Array, start: Operand) -> None:
        size = self.size(array)
        self._out.require(f"ule i64 {start}, {size}")
        first = self.word(arena.START[array], start)
        count = self._out.let(f"sub i64 {size}, {start}")
        self._out.do(f"call void @sort(ptr {first}, i64 {count})")

    def add_row(self, first: Item, source: Item, factor: Operand) -> None:
        """A row that starts within an array ends within its slack."""
        added = self._load_row(source)
        single = self._out.let(f"insertelement {_ROW} poison, i64 {factor}, i64 0")
        factors = self._out.let(f"shufflevector {_ROW} {single}, {_ROW} poison, <{ROW} x i32> zeroinitializer")
        products = self._out.let(f"mul {_ROW} {added}, {factors}")
        sums = self._out.let(f"add {_ROW} {self._load_row(first)}, {products}")
        self._out.do(f"store {_ROW} {sums}, ptr {first.pointer}, align 8, !tbaa !{first.tag}")

    def dot(self, first: Item, source: Item) -> str:
        products = self._out.let(f"mul {_ROW} {self._load_row(first)}, {self._load_row(source)}")
        return self._out.let(f"call i64 @llvm.vector.reduce.add.v{ROW}i64({_ROW} {products})")

    def _load_row(self, first: Item) -> str:
        return self._out.let(f"load {_ROW}, ptr {first.pointer}, align 8, !tbaa !{first.tag}")

    def _size_word(self, array: Array) -> Item:
        return Item(self.word(array), _SIZE_TAGS + array)

    def _grow(self, array: Array, count: Operand) -> str:
        """Gives the size that it had."""
        size = self.size(array)
        grown = self._out.let(f"add i64 {size}, {count}")
        self._out.require(f"ule i64 {grown}, {arena.ROOM[array]}")
        self.resize(array, grown)
        return size
