"""Games in a terminal: the table, the log and the questions."""
