"""The table in the browser. `host` runs one game, `scene` says what a seat sees of it, and `server` hands that out."""
