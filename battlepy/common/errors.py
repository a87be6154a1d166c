"""The base of every error that is the user's to mend."""


class BattlePyError(Exception):
    """Its message names the cause and the next step, so commands show it with no traceback."""


class UsageError(BattlePyError, ValueError):
    """What was asked for cannot be done as it stands."""
