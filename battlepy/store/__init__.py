"""The results file. Nothing outside this package knows its format: see docs/results-file.md."""
