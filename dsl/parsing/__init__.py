"""From text to syntax nodes, and back."""
