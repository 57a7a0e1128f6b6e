"""From text to a checked program: read, parse, resolve names, check types."""
