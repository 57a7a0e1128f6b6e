"""The engine that turns the core language into machine code, through llvmlite, so that no compiler need be installed.

A core program is written out as one module of LLVM assembly, which LLVM compiles in this process. The code works in one
block of memory, the arena, and calls nothing of Python's. So it runs without the GIL, on as many threads as there are
arenas. It makes no events and no labels: whatever a person reads comes from the Python engine.

A fault in machine code would take the whole process down, so this engine does not trust the lowering. An index is
masked to its array's room. Every push, copy, division and dispatch is checked first, and so is the depth of the stack.
A run that fails one of those checks is abandoned, and the Python engine, which has no fixed room, does the job instead.

    engine.py        a build, and a machine that runs it
    arena.py         where the arrays lie
    stack.py         how much stack a run may use, and which functions check that
    assembly.py      a program as a module of assembly
    functions.py     one function: statements and expressions
    branchless.py    small pieces of those, without jumps
    arithmetic.py    operators
    arrays.py        reading, writing and resizing the arrays
    instructions.py  instructions, labels and jumps
    support.ll       what every module starts with
    builds.py        assembly to machine code
    cache.py         machine code on disk
"""
