"""Writes a core program as one module of LLVM assembly, and settles which calls are inlined.

The text depends on nothing but its arguments and this package's source, down to the order of its lines, because the
cache of builds is keyed on it.
"""

from collections import Counter
from pathlib import Path
from string import Template

from rulebender.interpreter import core_language as c
from rulebender.interpreter.engines.native import arrays, stack
from rulebender.interpreter.engines.native.arena import Header, Outcome
from rulebender.interpreter.engines.native.functions import Assumptions, NativeFunction

# The most that a function may weigh, with what is inlined in it, to be inlined everywhere, or in its only caller.
# LLVM's own inliner makes a few huge functions of a game, which take three times as long to build and run no faster.
_LIGHT = 40
_LIGHT_FOR_ONE_CALL = 400
# A hunt runs for seconds, so copying its probes to every line would cost more than it saves.
_MANY_USES = 40

_CHECK_STACK = "call void @check_stack(ptr %m)"


def entry_symbol(entry: str) -> str:
    return f"entry.{entry}"


def assemble(program: c.Program, entries: tuple[str, ...], assumed: Assumptions) -> str:
    """Each entry, which takes no arguments, is exported as its `entry_symbol`. What none can reach is left out."""
    functions, uses = _reached(program, entries, assumed)
    inlined = _inlined(program, functions, uses, assumed)
    frame_bytes = {name: function.frame_bytes() for name, function in functions.items()}
    checked = stack.functions_to_check(program, frame_bytes, inlined)

    parts = [_support(), arrays.metadata(), *map(_entry, entries)]
    parts += [_table(name, program.tables[name]) for name in uses if name in program.tables]
    for name, function in functions.items():
        attribute = "alwaysinline" if name in inlined else "noinline"
        opening = _CHECK_STACK if name in checked else ""
        parts.append(function.text(attribute, opening))
    return "\n".join(parts)


def _support() -> str:
    text = Path(__file__).with_name("support.ll").read_text(encoding="utf-8")
    return Template(text).substitute({**Header.__members__, **Outcome.__members__}, ROW=c.ROW)


def _entry(name: str) -> str:
    lines = [
        f"define i64 @{entry_symbol(name)}(ptr %m) nounwind {{",
        f"%result = call fastcc i64 @f.{name}(ptr %m)",
        "ret i64 %result",
        "}",
    ]
    return "\n".join(lines)


def _table(name: str, functions: tuple[str, ...]) -> str:
    pointers = ", ".join(f"ptr @f.{function}" for function in functions)
    return f"@t.{name} = internal constant [{len(functions)} x ptr] [{pointers}]"


def _reached(
    program: c.Program, entries: tuple[str, ...], assumed: Assumptions
) -> tuple[dict[str, NativeFunction], Counter[str]]:
    """The functions that the entries can reach, and how many uses each function and table has."""
    functions: dict[str, NativeFunction] = {}
    uses = Counter(entries)
    waiting = list(entries)
    while waiting:
        name = waiting.pop()
        if name in program.tables:
            callees = list(program.tables[name])
        else:
            functions[name] = NativeFunction(program, name, assumed)
            callees = functions[name].callees
        waiting += [callee for callee in dict.fromkeys(callees) if callee not in uses]
        uses.update(callees)
    return functions, uses


def _inlined(
    program: c.Program, functions: dict[str, NativeFunction], uses: Counter[str], assumed: Assumptions
) -> set[str]:
    """Callees are weighed before their callers. One that is met after a caller closes a cycle, and so stays a call."""
    inlined_weights: dict[str, int] = {}
    called: set[str] = set()
    for group in program.call_groups():
        for name in group:
            if name not in functions:
                continue
            function = functions[name]
            called.update(function.callees)
            weight = function.weight() + sum(inlined_weights.get(callee, 0) for callee in function.callees)
            limit = _LIGHT_FOR_ONE_CALL if uses[name] == 1 else _LIGHT
            if assumed.hunts and uses[name] > _MANY_USES:
                limit = 0
            if name not in called and weight <= limit:
                inlined_weights[name] = weight
    return set(inlined_weights)
