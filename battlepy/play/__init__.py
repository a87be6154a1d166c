"""Games with a person."""
