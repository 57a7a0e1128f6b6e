"""Writing scripts: checking, formatting, starting new ones, and the language server."""
