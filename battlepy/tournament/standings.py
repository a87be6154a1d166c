"""A tournament's ranking."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from battlepy.game.record import Reason
from battlepy.match.labels import labels
from battlepy.match.lineup import Entrant
from battlepy.match.tally import Tally
from battlepy.stats.intervals import Mean
from battlepy.stats.ratings import Ratings
from battlepy.stats.series import memoryless_agents


@dataclass
class Standing:
    entrant: Entrant
    label: str
    """Its name, with its id if another entrant has that name too."""
    elo: Mean
    rank: int = 1
    match_wins: int = 0
    match_draws: int = 0
    match_losses: int = 0
    game_wins: int = 0
    games: int = 0
    forfeits: Counter[Reason] = field(default_factory=Counter)
    close_to_next: bool = False
    """Whether the games cannot tell it apart from the next one down."""
    weaker_than_next: bool = False
    """Whether they show the next one down to be stronger, for all its fewer points."""

    @property
    def agent(self) -> str:
        return self.entrant.agent

    @property
    def points(self) -> float:
        return self.match_wins + self.match_draws / 2


def rank(entrants: Sequence[Entrant], tallies: Sequence[Tally]) -> list[Standing]:
    """Best first: by match points, then by games won. True ties share a rank."""
    if not entrants:
        return []
    by_id = {entrant.agent: entrant for entrant in sorted(entrants)}
    names = {agent: entrant.name for agent, entrant in by_id.items()}
    ratings = Ratings(list(names), tallies, memoryless_agents(tallies))
    standings = {
        agent: Standing(by_id[agent], label, ratings.elo(agent))
        for agent, label in labels(names).items()
    }
    for tally in tallies:
        for side, played in enumerate(tally.sides):
            standing = standings[played.agent]
            standing.match_wins += tally.leader == side
            standing.match_draws += tally.leader is None
            standing.match_losses += tally.leader == 1 - side
            standing.game_wins += played.wins
            standing.games += tally.games
            if played.causes:
                standing.forfeits += played.forfeits
    ranked = sorted(standings.values(), key=_rank_key, reverse=True)
    for place, (above, below) in enumerate(pairwise(ranked), 2):
        below.rank = above.rank if _rank_key(above) == _rank_key(below) else place
        if not ratings.is_clearly_above(above.agent, below.agent):
            above.weaker_than_next = ratings.is_clearly_above(below.agent, above.agent)
            above.close_to_next = not above.weaker_than_next
    return ranked


def _rank_key(standing: Standing) -> tuple[float, int]:
    return standing.points, standing.game_wins
