"""Starting, confining and metering a process. It knows nothing of the game."""
