"""The manual's spelling of `battlepy`.

A module, not a second folder, because macOS and Windows cannot hold both side by side.
"""

import sys

import battlepy
from battlepy import default_config, player, ship

sys.modules.update(
    {
        "battlePy": battlepy,
        "battlePy.default_config": default_config,
        "battlePy.player": player,
        "battlePy.ship": ship,
    }
)
