"""The ways in which the referee reaches a player."""
