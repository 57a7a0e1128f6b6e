"""From syntax nodes to a checked program: every name resolved and every type known."""
