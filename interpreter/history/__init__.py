"""What has happened in a game, as plain values: events, the state that they fold to, views and narration.

state.py      things, zones and the effects in force
events.py     all that can happen
fold.py       from events to the state
views.py      what one seat may know of both
teams.py      who is on whose team
words.py      texts that mention things, and values in words
facts.py      what the facts about a thing leave possible, in words
narration.py  the log; lessons.py has its sentences for facts, and endings.py its last line
"""
