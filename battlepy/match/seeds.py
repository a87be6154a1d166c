"""A run has one seed, and every other is derived from it."""

import hashlib
import secrets


def seed_or_new(seed: int | None) -> int:
    """A new one is too large for an agent to search for."""
    return secrets.randbits(64) if seed is None else seed


def derive_seed(seed: int, *purpose: object) -> int:
    """One-way, so whoever holds the result cannot work out `seed`, or any other use of it."""
    return int.from_bytes(hashlib.sha256(ascii((seed, *purpose)).encode()).digest())
