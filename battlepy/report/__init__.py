"""Results as HTML, JSON and CSV."""
