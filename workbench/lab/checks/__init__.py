"""Are the players good enough for an experiment's answer to be trusted?

players.py    runs the checks, within an allowance of work
claims.py     an answer in a form that can be asked again of a stronger player
verdicts.py   how each check came out, and how that is added to the findings
"""
