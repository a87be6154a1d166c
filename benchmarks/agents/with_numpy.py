"""Fires at the best cell of a noisy array of scores, which hits raise."""

import light
import numpy as np


class Agent(light.Agent):
    def newGame(self):
        self.heat = np.random.random((self.boardWidth, self.boardHeight))

    def fireShot(self):
        shot = np.unravel_index(self.heat.argmax(), self.heat.shape)
        self.heat[shot] = -np.inf
        return shot

    def shotHit(self, shot, shipName):
        x, y = shot
        self.heat[max(x - 1, 0) : x + 2, y] += 1
        self.heat[x, max(y - 1, 0) : y + 2] += 1
