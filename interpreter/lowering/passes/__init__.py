"""Rewrites of a whole core program, which need to know who calls whom."""
