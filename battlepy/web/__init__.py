"""What BattlePy serves over HTTP."""
