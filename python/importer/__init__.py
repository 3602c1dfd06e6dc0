"""Reads a building's model for `throng import`. The program carries this package, and runs it in a Python of its own."""
