"""The REST Games protocol: its messages, and a server for Python agents."""
