"""Rulebender's version. It has a module of its own so that no tool need import the package's public names for it."""

VERSION = "0.1.0"
