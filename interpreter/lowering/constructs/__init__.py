"""Lowers the statements and expressions of the rules language.

Each function here takes the `FunctionBuilder` of the function being written, as `code`. It adds whatever statements it
needs to that, and if it stands for an expression, gives an expression of the core language for the result.

statements.py and expressions.py have the two `match`es that name every node, and so are the places to start. The other
modules lower their operands with `code.value`, which leads back to expressions.py. That keeps imports running one way.
"""
