"""Opponents for the champion's benchmark."""
