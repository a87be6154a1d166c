"""A Python agent as a REST Games player."""
