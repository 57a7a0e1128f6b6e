"""What people do with games."""
