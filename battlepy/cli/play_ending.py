"""How the commands that a person plays come to an end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from battlepy.cli.command import print_lines


@contextmanager
def seed_shown_at_the_end(seed: int) -> Iterator[None]:
    """Not before, since the seed gives the hidden fleets away. The end of input is no error."""
    farewell = [f"Play the same games again with --seed {seed}"]
    try:
        with suppress(EOFError):
            yield
    except KeyboardInterrupt:
        print_lines(farewell)
        raise
    print_lines(farewell)
