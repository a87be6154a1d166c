"""One match: its seeds, its settings, opening its agents, and its tally."""
