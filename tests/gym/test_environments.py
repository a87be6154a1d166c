"""The environments keep Gymnasium's conventions."""

from collections import Counter
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from battlepy import Player, Rules

ID = "battlepy.gym:Battleship-v0"
SMALL = Rules(4, 3, [("Sloop", 3), ("Canoe", 2)])

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Cornered(Player):
    def placeShips(self):
        self.ships[0].locations = {(0, 0), (1, 0), (2, 0)}
        self.ships[1].locations = {(3, 1), (3, 2)}


@pytest.mark.parametrize(
    "options",
    [{}, {"rules": "sea-battle", "mask_in_observation": True}, {"fleets": "samples.density"}],
    ids=str,
)
def test_gymnasiums_checker_passes(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize("with_mask", [False, True])
@pytest.mark.parametrize("limit", [None, 7])
def test_native_vector_steps_and_resets_as_gymnasiums_own_does(with_mask, limit):
    options = {"rules": SMALL, "fleets": Cornered, "mask_in_observation": with_mask}
    if limit:
        options["max_episode_steps"] = limit
    ours = gymnasium.make_vec(ID, 3, **options)
    theirs = gymnasium.make_vec(ID, 3, "sync", **options)
    assert type(ours) is not type(theirs)
    assert ours.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    np.testing.assert_equal(ours.reset(seed=0), theirs.reset(seed=0))
    ours.action_space.seed(0)
    endings = np.zeros(2, int)
    for step in range(300):
        # The first game fires at one cell, until it is cut short.
        actions = ours.action_space.sample() * [0, 1, 1]
        outcome = ours.step(actions)
        np.testing.assert_equal(outcome, theirs.step(actions))
        assert outcome[0] in ours.observation_space
        endings += outcome[2].sum(), outcome[3].sum()
        if step % 50 == 20:
            first, second = (
                envs.reset(options={"reset_mask": np.array([False, True, False])})[0]
                for envs in (ours, theirs)
            )
            np.testing.assert_equal(first, second)
    assert endings[1] and (limit or endings[0])


def test_game_is_truncated_at_the_shot_limit():
    env = gymnasium.make(ID, rules=SMALL, fleets=Cornered)
    envs = gymnasium.make_vec(ID, 1, rules=SMALL, fleets=Cornered)
    for last, ending in ((0, (False, True)), (11, (True, True))):
        env.reset(), envs.reset()
        for action in [1, 2, 7, *[0] * (SMALL.shot_limit - 4)]:
            assert env.step(action)[2:4] == envs.step([action])[2:4] == (False, False)
        assert env.step(last)[2:4] == envs.step([last])[2:4] == ending
        with pytest.raises(ResetNeeded):
            env.step(0)


def test_a_games_return_is_its_ship_cells_minus_its_shots():
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 4))
    envs.reset(seed=0)
    for cell in range(100):
        envs.step(np.full(4, cell))
    assert len(envs.return_queue) == 4
    assert list(envs.return_queue) == [17 - shots for shots in envs.length_queue]


def test_mask_comes_in_each_form_that_libraries_expect():
    env = gymnasium.make(ID, rules=SMALL, mask_in_observation=True)
    env.reset(seed=0)
    observation, *_, info = env.step(np.int64(5))
    wanted = [cell != 5 for cell in range(12)]
    as_booleans = env.get_wrapper_attr("action_masks")()
    assert as_booleans.dtype == bool
    assert [*as_booleans] == [*observation["action_mask"]] == [*info["action_mask"]] == wanted
    assert 5 not in {env.action_space.sample(info["action_mask"]) for _ in range(200)}
    envs = gymnasium.make_vec(ID, 2, rules=SMALL)
    envs.reset(seed=0)
    envs.step([5, 5])
    assert envs.action_masks().tolist() == [wanted] * 2


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_what_was_returned_never_changes(make):
    env = make(ID)
    planes, info = env.reset(seed=0)
    env.step(env.action_space.sample())
    assert not planes.any() and info["action_mask"].all()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize("options", [{}, {"rules": "sea-battle"}, {"fleets": "samples.density"}])
def test_seed_repeats_the_fleets(make, options):
    env = make(ID, **options)

    def fleets(seed):
        return [
            env.reset(seed=each) and env.unwrapped.fleet_map().tobytes()
            for each in [seed, *[None] * 20]
        ]

    assert fleets(1) == fleets(1)
    assert len({*fleets(1), *fleets(2)}) == 42


def test_fleets_that_are_drawn_in_bulk_are_uniform():
    legal = sum(not first.mask & second.mask for first, second in product(*SMALL.placements))
    envs = gymnasium.make_vec(ID, 500 * legal, rules=SMALL)
    envs.reset(seed=0)
    counts = Counter(map(bytes, envs.fleet_map()))
    assert len(counts) == legal
    chi_squared = sum((count - 500) ** 2 / 500 for count in counts.values())
    assert chi_squared < legal + 4 * (2 * legal) ** 0.5


def test_rendering_shows_the_shots_and_hides_the_ships(capsys):
    def frames(mode):
        env = gymnasium.make(ID, rules=SMALL, fleets=Cornered, render_mode=mode)
        env.reset()
        for action in (0, 7, 11, 8):
            env.step(action)
        return env.render()

    text = frames("ansi")
    assert text == "2 o . . x\n1 . . . x\n0 x . . .\n  0 1 2 3\n"
    frames("human")
    assert capsys.readouterr().out.endswith(text + "\n")
    picture = frames("rgb_array")
    colours = [tuple(colour) for colour in picture[12::24, 12::24].reshape(12, 3)]
    assert [colours.index(colour) for colour in colours] == [0, 1, 1, 3, 1, 1, 1, 7, 7, 1, 1, 1]
    envs = gymnasium.make_vec(ID, 2, rules=SMALL, fleets=Cornered, render_mode="ansi")
    envs.reset()
    for action in (0, 7, 11, 8):
        envs.step([action, 0])
    assert envs.render()[0] == text != envs.render()[1]


@pytest.mark.parametrize("action", [-1, 100, 2**70, 1.0, "7", None, (3, 4)], ids=repr)
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env, envs = gymnasium.make(ID).unwrapped, gymnasium.make_vec(ID, 2)
    env.reset(), envs.reset()
    with pytest.raises(ValueError, match="whole number from 0 to 99"):
        env.step(action)
    with pytest.raises(ValueError, match="2 whole numbers from 0 to 99"):
        envs.step([action, action])
    assert env.action_masks().all() and envs.action_masks().all()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"rules": "chess"}, "Choose standard or sea-battle"),
        ({"rules": (10, 10)}, "Give a battlepy.Rules"),
        ({"fleets": Cornered()}, "Pass the class itself"),
    ],
)
def test_a_bad_option_says_what_to_give(make, options, advice):
    with pytest.raises(ValueError, match=advice):
        make(ID, **options)


def test_vector_needs_a_reset_of_every_game_first():
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})
