"""The reference interpreter: what docs/language/ says, as a plain walk over the checked program.

It is written to be read, and shares nothing with `interpreter/`. Where it and an engine differ, one of them is wrong.

| file | defines |
|---|---|
| `effects.py` | A call of an effect, with its `before` and `instead of` hooks. Start here. |
| `triggers.py` | `after` hooks, and `at once`. |
| `values.py` | A call of a value, with its modifiers. |
| `hooks.py`, `abilities.py` | Which hooks are active, in what order, and which are switched off. |
| `lasting.py` | How lasting blocks begin and end. |
| `zones.py`, `looking_back.py` | Moving things, and what a trigger sees of one that has left play. |
| `facts.py` | What a `show` of a plain value rules out. |
| `choices.py`, `menus.py` | Picks and chance, and menus with `offer` and `forbid`. |
| `statements.py`, `expressions.py`, `operators.py` | All the rest, queries included. |
| `table.py`, `frames.py` | The state, which never changes, and the game that goes from one state to the next. |

It has keyed fields and lists in fields, and keeps who has seen each thing.
It leaves out prompts, the automatic log, teams, what players forget or guess, settings, invariants and limits on size.
"""
