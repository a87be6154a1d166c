"""What both environments promise: their spaces and their reward."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Space

from battlepy.common.errors import UsageError
from battlepy.game.rules import Rules
from battlepy.policy import Observer, Planes

type Observation = Planes | dict[str, Planes]

HIT_REWARD, MISS_REWARD = 0.0, -1.0


def checked_rules(rules: Rules | str) -> Rules:
    if isinstance(rules, str):
        return Rules.named(rules)
    if not isinstance(rules, Rules):
        raise UsageError(f"{rules!r} is no rules. Give a battlepy.Rules, or a name: 'sea-battle'.")
    return rules


def new_observer(rules: Rules) -> Observer:
    return Observer(rules.width, rules.height, rules.fleet, rules.hide_ship_names)


def observation_space(rules: Rules, with_mask: bool) -> Space[Any]:
    blank = new_observer(rules)
    planes = Box(0, 1, blank.planes.shape, np.int8)
    if with_mask:
        return Dict(observation=planes, action_mask=Box(0, 1, blank.mask.shape, np.int8))
    return planes


def masked_observation(planes: Planes, mask: Planes) -> Observation:
    return {"observation": planes.copy(), "action_mask": mask.copy()}
