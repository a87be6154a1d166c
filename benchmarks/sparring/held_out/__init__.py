"""Opponents that only the benchmark's report plays. Never tune the champion against them."""
