"""Importing an agent's Python, and describing its faults."""
