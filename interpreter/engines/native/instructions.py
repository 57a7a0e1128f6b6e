"""The instructions of one function of LLVM assembly, as they are written: temporaries, variables, labels and jumps."""

import re

from rulebender.interpreter.engines.native.arena import Outcome

Operand = int | str  # a constant, or the name of a temporary

# Lines that leave no machine code of their own: uses of variables, address arithmetic, plain jumps, and labels.
_COSTS_NOTHING = re.compile(r"%v\.|getelementptr|br label|:$")


class Instructions:
    """Code that cannot be reached is dropped as it comes, so that its calls bring nothing into the build.

    Variables are slots on the stack, which LLVM turns into registers.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.variables: dict[str, None] = {}  # a set that keeps its order, as the text must be the same in every run
        self.reachable = True
        self._jumped_to: set[str] = set()
        self._names_used = 0

    def weight(self) -> int:
        """Roughly how many instructions of the processor it will take."""
        return sum(1 for line in self.lines if not _COSTS_NOTHING.search(line))

    def do(self, instruction: str) -> None:
        if self.reachable:
            self.lines.append(instruction)

    def let(self, instruction: str) -> str:
        """Writes an instruction that has a result, and gives the temporary that holds it."""
        self._names_used += 1
        if not self.reachable:
            return "poison"
        temporary = f"%t{self._names_used}"
        self.lines.append(f"{temporary} = {instruction}")
        return temporary

    def assign(self, variable: str, value: Operand) -> None:
        self.variables[variable] = None
        self.do(f"store i64 {value}, ptr %v.{variable}")

    def fetch(self, variable: str) -> str:
        self.variables[variable] = None
        return self.let(f"load i64, ptr %v.{variable}")

    def new_name(self) -> str:
        """A name for a label or a variable."""
        self._names_used += 1
        return f"b{self._names_used}"

    def label(self, name: str) -> None:
        """Starts a basic block, which the code before it runs on into."""
        self.jump(name)
        self.reachable = name in self._jumped_to
        self.do(f"{name}:")

    def end_block(self, instruction: str, *targets: str) -> None:
        if self.reachable:
            self.lines.append(instruction)
            self._jumped_to.update(targets)
        self.reachable = False

    def jump(self, label: str) -> None:
        self.end_block(f"br label %{label}", label)

    def fork(self, comparison: str, yes: str, no: str) -> None:
        truth = self.let(f"icmp {comparison}")
        self.end_block(f"br i1 {truth}, label %{yes}, label %{no}", yes, no)

    def require(self, comparison: str, otherwise: Outcome = Outcome.NO_ROOM) -> None:
        """Abandons the run unless the comparison holds."""
        truth = self.let(f"icmp {comparison}")
        fine = self.new_name()
        self.end_block(f"br i1 {truth}, label %{fine}, label %{_exit(otherwise)}", fine, _exit(otherwise))
        self.label(fine)

    def abandon(self, outcome: Outcome) -> None:
        self.jump(_exit(outcome))

    def finish(self) -> None:
        """Writes the exits that `require` and `abandon` jump to."""
        for outcome in (Outcome.FAILED, Outcome.NO_ROOM, Outcome.STOPPED):
            self.label(_exit(outcome))
            self.end_block(f"call void @abandon(ptr %m, i64 {outcome})\nunreachable")


def _exit(outcome: Outcome) -> str:
    return f"abandon{outcome}"
