"""Zones, hooks, choices and chance, written once for every engine.

These modules look like Python and are checked like Python, but they are never run as Python: `translate` reads their
source and turns each function into one of the core language. So they keep to what that language has.
"""
