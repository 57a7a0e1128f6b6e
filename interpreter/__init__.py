"""From a checked program to games: lowering, execution, events, views and saves."""
