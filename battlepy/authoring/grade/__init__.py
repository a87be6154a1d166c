"""`battlepy grade`: each entry is checked, scored, and played against the baselines."""
