"""Writes a core program as one module of LLVM assembly, and settles which calls are inlined."""

from collections import Counter
from pathlib import Path
from string import Template

from rulebender.interpreter import core_language as c
from rulebender.interpreter.engines.native import arena
from rulebender.interpreter.engines.native.instructions import METADATA, Assumptions, FunctionWriter
from rulebender.interpreter.lowering.budget import cycles

# The most that a function may weigh, with what is inlined in it, to be inlined everywhere, or in its only caller.
# LLVM's own inliner makes a few huge functions of a game, which take three times as long to build and run no faster.
_LIGHT, _LIGHT_FOR_ONE_CALL = 40, 400


def assemble(program: c.Program, entries: tuple[str, ...], assumed: Assumptions) -> str:
    """Each entry, which takes no arguments, is exported as `entry.NAME`. What the entries cannot reach is left out."""
    support = Path(__file__).with_name("support.ll").read_text(encoding="utf-8")
    parts = [Template(support).substitute(vars(arena)), METADATA]
    for name in entries:
        call = f"%result = call fastcc i64 @f.{name}(ptr %m)"
        parts.append(f"define i64 @entry.{name}(ptr %m) nounwind {{\n{call}\nret i64 %result\n}}")
    written: dict[str, FunctionWriter] = {}
    uses, waiting = Counter(entries), list(entries)
    while waiting:
        name = waiting.pop()
        if name in program.tables:
            callees = list(program.tables[name])
            pointers = ", ".join(f"ptr @f.{callee}" for callee in callees)
            parts.append(f"@t.{name} = internal constant [{len(callees)} x ptr] [{pointers}]")
        else:
            written[name] = FunctionWriter(program, name, assumed)
            callees = written[name].callees
        waiting += [callee for callee in dict.fromkeys(callees) if callee not in uses]
        uses.update(callees)
    inlined = _inlined(program, written, uses)
    parts += [writer.text("alwaysinline" if name in inlined else "noinline") for name, writer in written.items()]
    return "\n".join(parts)


def _inlined(program: c.Program, written: dict[str, FunctionWriter], uses: Counter[str]) -> dict[str, int]:
    """With their weights. One that has been called before it is weighed closes a cycle, and so stays a call."""
    weights: dict[str, int] = {}
    called: set[str] = set()
    for name in (name for group in cycles(program) for name in group if name in written):
        called.update(written[name].callees)
        weight = written[name].weight() + sum(weights.get(callee, 0) for callee in written[name].callees)
        if name not in called and weight <= (_LIGHT_FOR_ONE_CALL if uses[name] == 1 else _LIGHT):
            weights[name] = weight
    return weights
