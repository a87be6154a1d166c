"""Battles and tournaments: who plays whom, where, and how they rank."""
