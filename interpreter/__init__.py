"""From a checked program to games: lowering, execution, events, views and saves.

The modules here, with history/ and saves/, are all that the workbench may import. The other folders are the engine.
"""
