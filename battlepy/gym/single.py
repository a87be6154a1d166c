"""One game at a time, resolved by the referee's own `Target`."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from battlepy.game.grid import Result
from battlepy.game.rules import DEFAULT_RULES, Rules
from battlepy.game.target import MISSED, Target
from battlepy.gym import rendering, spaces
from battlepy.gym.fleets import fleet_maps, fleet_source
from battlepy.gym.spaces import HIT_REWARD, MISS_REWARD, Observation
from battlepy.match.api import Agent
from battlepy.policy import Planes, cell_number
from battlepy.seats.options import DEFAULT_MEMORY_MIB, AgentOptions


class BattleshipEnv(gymnasium.Env[Observation, SupportsIndex]):
    """The shooter's side of a game. See docs/training.md."""

    metadata = {  # noqa: RUF012 (Gymnasium declares it so)
        "render_modes": ["ansi", "human", "rgb_array"],
        "render_fps": rendering.FRAMES_A_SECOND,
    }

    def __init__(
        self,
        rules: Rules | str = DEFAULT_RULES,
        fleets: Agent | None = None,
        *,
        mask_in_observation: bool = False,
        render_mode: str | None = None,
        trust: bool = False,
        memory: int = DEFAULT_MEMORY_MIB,
    ) -> None:
        self.rules = rules = spaces.checked_rules(rules)
        self.render_mode = rendering.checked_mode(render_mode, self.metadata["render_modes"])
        self.observation_space = spaces.observation_space(rules, mask_in_observation)
        self.action_space = Discrete(len(rules.cells))
        self._with_mask = mask_in_observation
        self._cells = rules.cells
        self._fleets = fleet_source(fleets, AgentOptions(rules, trust, memory=memory))
        self._observer = spaces.new_observer(rules)
        self._target: Target | None = None
        self._shots_left = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._fleets.restart()
        self._target = Target(self._fleets.draw(self.np_random))
        self._shots_left = self.rules.shot_limit
        self._observer.clear()
        return self._observe(), {"action_mask": self._observer.mask.copy()}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        target, observer = self._target, self._observer
        if target is None or not (self._shots_left and target.intact):
            raise ResetNeeded("no game is going on. Call reset() to start one.")
        cell = cell_number(action, len(self._cells))
        result = target.fire(self._cells[cell])
        self._shots_left -= 1
        if result is MISSED:
            observer.missed(cell)
        else:
            observer.hit(cell, result.name)
            if result.kind is Result.SUNK:
                observer.sunk(cell, result.name)
        terminated = not target.intact
        return (
            self._observe(),
            MISS_REWARD if result is MISSED else HIT_REWARD,
            terminated,
            not self._shots_left,
            {"action_mask": observer.mask.copy()},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """The cells that have not been fired at, under the name that sb3-contrib calls."""
        return self._observer.mask.astype(np.bool_)

    def fleet_map(self) -> Planes:
        """The hidden fleet as `[y, x]`, for labels: 0 for water, and ships from 1."""
        if self._target is None:
            raise ResetNeeded("there is no fleet yet. Call reset() first.")
        fleet_map: Planes = fleet_maps(self.rules, [self._target.grid])[0]
        return fleet_map

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        shown = rendering.frame(
            self.render_mode, self.rules, self._observer.planes, self.fleet_map()
        )
        if self.render_mode != "human":
            return shown
        print(shown)
        return None

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        if self._with_mask:
            return spaces.masked_observation(self._observer.planes, self._observer.mask)
        return self._observer.planes.copy()
