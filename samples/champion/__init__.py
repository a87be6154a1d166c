"""The agent to beat: it learns where its opponent hides, and where its opponent looks."""

from .agent import Champion

Agent = Champion

__all__ = ["Agent", "Champion"]
