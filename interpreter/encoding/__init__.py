"""Options as fixed numbers and a seat's view as a vector, read straight from memory. stepping.py is the way in.

pieces.py         the designs and players of a game, and what one seat knows of a thing
actions.py        the numbering of options
axes.py           the values that one argument of an option can take
bounds.py         which numbers a script can offer
observations.py   the vector
zone_features.py  its part for one zone
list_features.py  its part for one list
fact_features.py  its parts for the facts that a seat has been told
"""
