"""The strongest sample. It learns where its opponent places ships and where it fires."""

from .agent import Champion

Agent = Champion

__all__ = ["Agent", "Champion"]
