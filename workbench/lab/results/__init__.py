"""What an experiment found, and the forms in which it is shown."""
