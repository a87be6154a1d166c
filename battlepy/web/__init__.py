"""What the servers and the pages share."""
