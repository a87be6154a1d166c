"""A shooter that learns where ships lie. Run this file to train it; then enter it as an agent.

One small network looks along a cell's row and column, and says how likely a ship is there.
"""

from pathlib import Path

import numpy as np

from battlepy.policy import FIRST_SHIP, HIT, MISS, SUNK, PolicyPlayer

WEIGHTS = Path(__file__).with_name("learner.npz")
REACH, HIDDEN = 4, 32
OFFSETS = [(d, 0) for d in range(-REACH, REACH + 1) if d]
OFFSETS += [(0, d) for d, _ in OFFSETS]


def features(planes):
    """From `[game, plane, y, x]` to `[game, cell, feature]`."""
    games, _, height, width = planes.shape
    ships, sinkings = planes[:, FIRST_SHIP:], planes[:, SUNK, None]
    wrecks = (ships & (ships & sinkings).any(axis=(2, 3), keepdims=True)).any(axis=1)
    unknown = 1 - planes[:, MISS] - planes[:, HIT]
    wounded = planes[:, HIT] & ~(wrecks | planes[:, SUNK])
    seen = np.pad(np.stack([unknown, wounded], axis=1), [(0, 0)] * 2 + [(REACH, REACH)] * 2)
    views = [seen[..., REACH + y :, REACH + x :][..., :height, :width] for x, y in OFFSETS]
    return np.concatenate(views, axis=1, dtype=np.float32).reshape(games, -1, height * width).mT


def predict(weights, inputs):
    """Each cell's log-odds of holding a ship, and the hidden layer."""
    first, bias, second, offset = weights
    hidden = np.maximum(inputs @ first + bias, 0)
    return hidden @ second + offset, hidden


def best_cells(odds, mask):
    return np.where(mask, odds, -np.inf).argmax(axis=-1)


def gradients(weights, inputs, labels):
    """Of the mean cross-entropy."""
    odds, hidden = predict(weights, inputs)
    error = ((1 + np.tanh(odds / 2)) / 2 - labels) / len(labels)
    back = np.outer(error, weights[2]) * (hidden > 0)
    return inputs.T @ back, back.sum(axis=0), error @ hidden, error.sum()


def train(steps=2000, games=32):
    import gymnasium  # Only training needs it.

    envs = gymnasium.make_vec("battlepy.gym:Battleship-v0", games)
    planes, info = envs.reset(seed=0)
    random = np.random.default_rng(0)
    shapes = (2 * len(OFFSETS), HIDDEN), HIDDEN, HIDDEN, 1
    weights = [random.normal(0, 0.2, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    sunk = 0
    for step in range(1, steps + 1):
        inputs, unknown = features(planes), info["action_mask"] == 1
        labels = envs.unwrapped.fleet_map().reshape(games, -1) > 0
        slopes = gradients(weights, inputs[unknown], labels[unknown])
        for weight, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            # Adam, with a rate that falls to zero.
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= 0.02 * (1 - step / steps) * mean / (np.sqrt(square) + 1e-8)
        actions = best_cells(predict(weights, inputs)[0], unknown)
        planes, _, terminated, _, info = envs.step(actions)
        sunk += terminated.sum()
        if step % 500 == 0:
            # Each game takes one more step, to reset.
            print(f"step {step}: {500 * games / sunk - 1:.1f} shots a fleet")
            sunk = 0
    np.savez(WEIGHTS, *weights)


class Learner(PolicyPlayer):
    def initPlayer(self, *args, **kwargs):
        with np.load(WEIGHTS) as saved:
            self.weights = list(saved.values())

    def chooseAction(self, observation, mask):
        odds, _ = predict(self.weights, features(observation[None])[0])
        return best_cells(odds, mask)


Agent = Learner

if __name__ == "__main__":
    train()
