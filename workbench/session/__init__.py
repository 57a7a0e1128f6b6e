"""One game in progress, for people to play. The terminal and the browser table are both built on it.

seating.py        who sits in each seat, and the bots among them
session.py        the line of play, and the file that it is saved in
story.py          the log, as one seat reads it
script_values.py  the script's values that a seat may be shown
"""
