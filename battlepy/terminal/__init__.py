"""Boards, tables, progress, --vis and replay."""
