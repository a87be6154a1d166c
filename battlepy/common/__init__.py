"""Errors, text and paths, which every other folder uses."""
