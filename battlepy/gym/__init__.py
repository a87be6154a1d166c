"""Gymnasium environments for training a shooter. See docs/training.md."""

import gymnasium

gymnasium.register(
    "Battleship-v0",
    entry_point="battlepy.gym.single:BattleshipEnv",
    vector_entry_point="battlepy.gym.vector:BattleshipVectorEnv",
)
