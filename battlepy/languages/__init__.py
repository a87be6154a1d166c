"""The languages other than Python: how each is recognised, built and started."""
