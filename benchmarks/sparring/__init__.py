"""Opponents for the champion's benchmark. All shoot at least as well as `density`."""
