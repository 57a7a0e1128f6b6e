"""Runs a compiled program: the memory behind a `Rules` and a `Game`, and the machines behind batches and searches."""
