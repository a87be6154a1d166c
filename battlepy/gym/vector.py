"""Many games at once in NumPy: the only place besides `Target` where a shot is resolved."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from battlepy.common.errors import UsageError
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.gym import rendering, spaces
from battlepy.gym.fleets import FleetMaps
from battlepy.gym.spaces import HIT_REWARD, MISS_REWARD, Observation
from battlepy.match.api import Agent
from battlepy.policy import FIRST_SHIP, HIT, MISS, SUNK, Planes
from battlepy.seats.options import DEFAULT_MEMORY_MIB, AgentOptions

type Flags = NDArray[np.bool_]
type Numbers = NDArray[np.intp]


class BattleshipVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """A game that has ended starts again at the next step, which ignores its action.

    Arrays are indexed flat, by a game's start plus an offset, which is three times as fast.
    """

    metadata = {  # noqa: RUF012 (Gymnasium declares it so)
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": rendering.FRAMES_A_SECOND,
    }

    def __init__(
        self,
        num_envs: int = 1,
        rules: Rules | str = DEFAULT_RULES,
        fleets: Agent | None = None,
        *,
        mask_in_observation: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        trust: bool = False,
        memory: int = DEFAULT_MEMORY_MIB,
    ) -> None:
        for name, count in (("num_envs", num_envs), ("max_episode_steps", max_episode_steps)):
            if count is not None and count < 1:
                raise UsageError(f"{name}={count} is not possible. Give 1 or more.")
        self.num_envs = num_envs
        self.rules = rules = spaces.checked_rules(rules)
        self.render_mode = rendering.checked_mode(render_mode, self.metadata["render_modes"])
        self._area = area = len(rules.cells)
        self.single_observation_space = spaces.observation_space(rules, mask_in_observation)
        self.single_action_space = Discrete(area)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._with_mask = mask_in_observation
        self._limit = min(rules.shot_limit, max_episode_steps or rules.shot_limit)
        self._fleets = FleetMaps(fleets, AgentOptions(rules, trust, memory=memory))

        self._planes = np.zeros((num_envs, *spaces.new_observer(rules).planes.shape), np.int8)
        self._mask = np.ones((num_envs, area), np.int8)
        self._ships = np.zeros((num_envs, area), np.int8)
        """0 for water, and ships from 1."""
        self._sizes = np.array([0, *rules.sizes], np.int8)
        self._afloat = np.zeros((num_envs, len(self._sizes)), np.int8)
        """How many cells of each ship have not been hit."""
        self._ships_left = np.zeros(num_envs, np.int8)
        self._shots_left = np.zeros(num_envs, np.int16)
        self._ended: Numbers | None = None
        self._board_starts = np.arange(num_envs) * area
        self._plane_starts = np.arange(num_envs) * self._planes[0].size

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._fleets.restart()
        chosen = np.array((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise UsageError(f"reset_mask must be an array of {self.num_envs} booleans.")
        if self._ended is None and not chosen.all():
            raise ResetNeeded("the first reset() must start every game. Leave out reset_mask.")
        self._start(np.flatnonzero(chosen))
        self._ended = np.flatnonzero((self._ships_left == 0) | (self._shots_left == 0))
        return self._observe(), self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        if (ended := self._ended) is None:
            raise ResetNeeded("no game is going on. Call reset() to start them.")
        rewards = np.full(self.num_envs, MISS_REWARD)
        # Firing in the games that have ended too is quicker than leaving them out.
        rewards[self._fire(self._cell_numbers(actions))] = HIT_REWARD
        self._shots_left -= 1
        if len(ended):
            self._start(ended)
            rewards[ended] = 0
        terminated, truncated = self._ships_left == 0, self._shots_left == 0
        (self._ended,) = (terminated | truncated).nonzero()
        return self._observe(), rewards, terminated, truncated, self._info()

    def action_masks(self) -> Flags:
        """For each game, the cells that have not been fired at."""
        return self._mask.astype(np.bool_)

    def fleet_map(self) -> Planes:
        """The hidden fleets as `[game, y, x]`, for labels: 0 for water, and ships from 1."""
        if self._ended is None:
            raise ResetNeeded("there are no fleets yet. Call reset() first.")
        return self._ships.reshape(-1, self.rules.height, self.rules.width).copy()

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        games = zip(self._planes, self.fleet_map(), strict=True)
        return tuple(rendering.frame(self.render_mode, self.rules, *game) for game in games)

    def _cell_numbers(self, actions: ArrayLike) -> Numbers:
        given = np.asarray(actions)
        if given.shape == (self.num_envs,) and given.dtype.kind in "iu":
            cells = given.astype(np.intp, copy=False)
            # Unsigned, a negative number is huge, so one look finds both kinds of mistake.
            if cells.view(np.uintp).max() < self._area:
                return cells
        raise UsageError(
            f"the actions must be {self.num_envs} whole numbers from 0 to {self._area - 1}, "
            f"one for each game, not {given!r}."
        )

    def _fire(self, cells: Numbers) -> Numbers:
        """Returns the games in which the shot was a hit."""
        area, marks, unfired = self._area, self._planes.ravel(), self._mask.ravel()
        on_board, in_planes = self._board_starts + cells, self._plane_starts + cells
        under = self._ships.take(on_board)
        is_ship = under != 0
        (hits,) = (is_ship & unfired.take(on_board).view(np.bool_)).nonzero()
        unfired[on_board] = 0
        # A repeat makes the same mark again.
        marks[in_planes + np.where(is_ship, HIT * area, MISS * area)] = 1

        ships, in_planes = under.take(hits).astype(np.intp), in_planes.take(hits)
        counters = hits * len(self._sizes) + ships
        self._afloat.ravel()[counters] = afloat = self._afloat.take(counters) - 1
        (sinkings,) = (afloat == 0).nonzero()
        marks[in_planes.take(sinkings) + SUNK * area] = 1
        self._ships_left[hits.take(sinkings)] -= 1
        if not self.rules.hide_ship_names:
            named = in_planes + (ships + (FIRST_SHIP - 1)) * area
            marks[named.take(sinkings) if self.rules.name_when_sunk else named] = 1
        return hits

    def _start(self, games: Numbers) -> None:
        self._ships[games] = self._fleets.take(len(games), self.np_random)
        self._planes[games] = 0
        self._mask[games] = 1
        self._afloat[games] = self._sizes
        self._ships_left[games] = len(self.rules.fleet)
        self._shots_left[games] = self._limit

    def _observe(self) -> Observation:
        if self._with_mask:
            return spaces.masked_observation(self._planes, self._mask)
        return self._planes.copy()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._mask.copy(), "_action_mask": np.ones(self.num_envs, np.bool_)}
