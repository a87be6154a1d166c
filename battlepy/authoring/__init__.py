"""Tools for whoever writes an agent: new, check and score."""
