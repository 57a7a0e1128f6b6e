"""Testing rules: scenarios, properties, coverage and mutation."""
