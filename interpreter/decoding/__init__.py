"""From an engine's numbers back to things, values, options and events. Private to the interpreter."""
