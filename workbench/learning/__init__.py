"""Any scripted game as an environment for learning agents."""
