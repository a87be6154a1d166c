"""Trying an agent against awkward but legal opponents."""
