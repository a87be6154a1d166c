"""Hold a tournament: the same as `battlepy tournament`."""

from battlepy.cli.tournament import tournament

if __name__ == "__main__":
    tournament()
