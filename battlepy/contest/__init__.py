"""Matches and tournaments, their statistics, and the results file."""
