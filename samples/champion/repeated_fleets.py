"""Recognises a fleet that the opponent has used before. A few hits then give away all of it."""

from collections import defaultdict, deque

from .board import Board, cells_of, mask_of

MAX_FLEETS = 200
DECAY = 0.97
MIN_REPEAT_RATE = 0.02


class RepeatedFleets:
    """Remembers fleets as the cells that they covered, both as they lay and mirrored."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._fleets: deque[list[int]] = deque(maxlen=MAX_FLEETS)  # each with its reflections
        self._games, self._same, self._mirrored = 1.0, 0.12, 0.04
        self._candidates: dict[int, float] = {}  # the chance that each is this game's fleet
        self._fired = 0

    def new_game(self) -> None:
        self._fired = 0
        self._candidates = defaultdict(float)
        same, mirrored = self._same / (self._games + 0.1), self._mirrored / (self._games + 0.1)
        for fleet, *images in self._fleets:
            if same > MIN_REPEAT_RATE:
                self._candidates[fleet] += same / len(self._fleets)
            if mirrored > MIN_REPEAT_RATE:
                for image in images:
                    self._candidates[image] += mirrored / len(self._fleets) / len(images)

    def chance(self) -> float:
        """The chance that a remembered fleet is in use."""
        return sum(self._candidates.values())

    def cell_chances(self) -> dict[int, float]:
        """The chance that a remembered fleet is in use and lies on each cell not yet fired at."""
        chances: dict[int, float] = defaultdict(float)
        for fleet in sorted(self._candidates, key=self._candidates.__getitem__)[-20:]:
            for cell in cells_of(fleet & ~self._fired):
                chances[cell] += self._candidates[fleet]
        return chances

    def update(self, cell: int, hit: bool, hit_chance: float) -> None:
        """Apply Bayes' rule, given the chance of that hit if the fleet is a new one."""
        self._fired |= 1 << cell
        if not self._candidates:
            return
        hit_chance = min(0.99, max(0.01, hit_chance))
        new_fleet = max(1e-9, 1 - self.chance())
        fitting = {f: chance for f, chance in self._candidates.items() if f >> cell & 1 == hit}
        total = sum(fitting.values()) + new_fleet * (hit_chance if hit else 1 - hit_chance)
        self._candidates = {fleet: chance / total for fleet, chance in fitting.items()}

    def learn(self, fleet: int) -> None:
        """Remember a fleet that was completely sunk."""
        same = any(fleet == images[0] for images in self._fleets)
        mirrored = not same and any(fleet in images for images in self._fleets)
        if self._fleets:
            self._games = DECAY * self._games + 1
            self._same = DECAY * self._same + same
            self._mirrored = DECAY * self._mirrored + mirrored
        cells = list(cells_of(fleet))
        self._fleets.append([mask_of(to[cell] for cell in cells) for to in self.board.symmetries])
