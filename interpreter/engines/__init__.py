"""The two ways to run the core language: as Python, and as machine code. Private to the interpreter.

compiled.py       a checked program, lowered once
program_cache.py  keeps that on disk
python_engine.py  runs the core language as Python; it is the only engine that makes events
python_source.py  writes a core function as Python
native/           runs it as machine code
machines.py       either engine behind one interface, for batches of games and for the bots' search
packed_steps.py   takes single steps of a `Game` in machine code
drivers.py        adds the functions that those need to a lowered program
"""
