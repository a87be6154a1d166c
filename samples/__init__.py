"""Agents to read, copy and beat."""
