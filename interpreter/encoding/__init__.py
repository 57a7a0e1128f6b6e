"""Options as fixed numbers and a seat's view as a vector, read straight from memory. stepping.py is the way in."""
