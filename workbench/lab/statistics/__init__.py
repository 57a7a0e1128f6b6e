"""From the records of games to rates, means and differences, each with its interval."""
