"""Showing results and games to people."""
