"""From a checked program to the core language, in one place, so that every engine runs the same thing.

`plan` lays out the table and the data. `code`, `sequences`, `expressions`, `decisions` and `statements` each add a
layer to the class that writes one function, `hooked` adds the last, and `functions` writes them all. `budget` and
`resumable` then rewrite the result.
"""
