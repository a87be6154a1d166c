"""`battlepy solo`."""

from random import Random

import click

from battlepy.cli import options
from battlepy.cli.command import Command
from battlepy.cli.play_ending import seed_shown_at_the_end
from battlepy.match.seeds import derive_seed, seed_or_new
from battlepy.play.solo import DEFAULT_MISSES, MAX_MISSES


@click.command(cls=Command)
@click.option(
    "--max-misses",
    type=click.IntRange(1, MAX_MISSES),
    default=DEFAULT_MISSES,
    metavar="N",
    help="The game is lost at this many misses.",
)
@options.seed_option
def solo(max_misses: int, seed: int | None) -> None:
    """Sink a hidden fleet before your misses run out.

    Rows are A to J and columns 0 to 9. Type a cell, such as B4, to fire at it.
    """
    from battlepy.play.terminal.dialogue import Dialogue
    from battlepy.play.terminal.solo import play_solo

    seed = seed_or_new(seed)
    with seed_shown_at_the_end(seed):
        play_solo(Dialogue(), Random(derive_seed(seed, "solo")), max_misses)
