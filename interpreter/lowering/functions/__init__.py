"""Writes whole functions of the core language. ../symbols.py lists the sorts that there are."""
