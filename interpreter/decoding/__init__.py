"""From an engine's numbers back to things, values, options and events. Private to the interpreter.

reader.py         values, texts and the state
box.py            the faces, grids and styles
options.py        the options of a waiting game
lasting.py        the effects in force; secret_blocks.py finds those that no seat may see
block_starters.py which card or icon started each of them
facts.py          what the seats have been told
journal.py        a game's past, as raw events
readings.py       what has been read of a game, for the next one to start from
event_decoder.py  raw events as events; raw_events.py reads a few of them quickly
"""
