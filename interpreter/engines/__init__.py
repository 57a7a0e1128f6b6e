"""The two ways to run the core language: as Python, and as machine code. Private to the interpreter."""
