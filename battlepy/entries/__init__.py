"""From a name or a folder to an agent's files. None of its code runs here."""
