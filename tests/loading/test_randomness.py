import random

import numpy
import pytest

from battlepy import Player, play_match
from tests.loading.test_loading import printed

IMPORTS = "import numpy, random, tempfile; tempfile.TemporaryFile().close()"


@pytest.mark.parametrize(
    "shuffle",
    [
        "random.Random().shuffle",
        "random.seed(0); random.seed(); random.shuffle",
        "numpy.random.default_rng().shuffle",
        "numpy.random.Generator(numpy.random.SFC64()).shuffle",
        "numpy.random.RandomState().shuffle",
    ],
)
def test_generator_made_with_no_seed_follows_the_agents_own(folder, shuffle):
    folder.agent("bot.py", f"def newGame(self): super().newGame(); {shuffle}(self.cells)", IMPORTS)

    def openings(**options):
        games = play_match("bot", "bot", 2, **options)
        return [tuple(game.shots_by(side)[:10]) for game in games for side in (0, 1)]

    first = openings(seed=1)
    assert first == openings(seed=1, trust=True)
    assert len({*first, *openings(seed=2, trust=True)}) == 8


def test_librarys_draws_repeat_in_the_sandbox_and_shift_none_of_the_agents(folder, capsys):
    top = "import random, statistics; print(*statistics.NormalDist().samples(1), random.random())"
    folder.agent("bot.py", top=top)
    first, again, trusted = (
        printed(capsys, "bot", seed=1, trust=t)[0] for t in (False, False, True)
    )
    assert first == again
    assert first.split()[1] == trusted.split()[1]


def test_class_is_seeded_too_but_its_caller_is_not():
    class Shuffler(Player):
        def placeShips(self):
            self.placeShipsRandomly()
            self.generators = random.Random(), numpy.random.default_rng()

        def fireShot(self):
            return self.generators[0].randrange(10), self.generators[1].integers(10)

    def run():
        games = play_match(Shuffler, "samples.follower", 2, seed=1)
        return [(game, random.Random().random()) for game in games]

    for (game, callers), (same_game, other_callers) in zip(run(), run(), strict=True):
        assert game == same_game
        assert callers != other_callers
