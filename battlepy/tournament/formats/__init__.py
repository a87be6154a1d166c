"""Who plays whom. Each format gives its next round from the results so far."""
