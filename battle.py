"""Play one match: the same as `battlepy battle`."""

from battlepy.cli.battle import battle

if __name__ == "__main__":
    battle()
