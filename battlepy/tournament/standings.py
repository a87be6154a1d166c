"""A tournament's ranking."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from battlepy.game.record import Reason
from battlepy.match.labels import labels
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.rounds import Format
from battlepy.match.tally import Tally
from battlepy.stats.intervals import Mean
from battlepy.stats.ratings import Ratings
from battlepy.stats.series import memoryless_agents
from battlepy.tournament.formats.interface import Results
from battlepy.tournament.formats.knockout import Bracket

RANKED_BY = {
    Format.ROUND_ROBIN: "A match won is 1 point and a draw is ½; games won break ties.",
    Format.GAUNTLET: "A gauntlet is ranked by Elo, since some play more matches than others.",
    Format.SWISS: "A match won or a bye is 1 point, and a draw half of one. Elo breaks ties.",
    Format.KNOCKOUT: "Agents are ranked by the round that they reached.",
}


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
    byes: int = 0
    """In a Swiss, as the number of matches that they stand for. Each is worth a win."""
    game_wins: int = 0
    games: int = 0
    forfeits: Counter[Reason] = field(default_factory=Counter)
    close_to_next: bool = False
    """Whether the games cannot tell it apart from the next one down."""
    weaker_than_next: bool = False
    """Whether they show the next one down to be stronger, for all its fewer points."""
    previous_rank: int | None = None
    is_new: bool = False
    """Whether there was an earlier run, and it was not ranked there."""

    @property
    def agent(self) -> str:
        return self.entrant.agent

    @property
    def points(self) -> float:
        return self.match_wins + self.byes + self.match_draws / 2

    @property
    def rank_change(self) -> int | None:
        """Places gained since the earlier run."""
        return self.previous_rank and self.previous_rank - self.rank


class Basis(NamedTuple):
    """What standings go by besides the matches. Each mapping is by id."""

    format: Format = Format.ROUND_ROBIN
    byes: Mapping[str, int] = {}
    places: Mapping[str, int] = {}
    """In a knockout."""
    previous_ranks: Mapping[str, int] = {}

    @classmethod
    def of(cls, lineup: Lineup, results: Results, seed: int) -> Basis:
        rounds = lineup.rounds_of(Format.SWISS)
        byes = {agent: lineup.repeats for round in rounds for agent in round.byes}
        return cls(lineup.format, byes, Bracket(lineup, results, seed).places)

    def renamed(self, ids: Mapping[str, str]) -> Basis:
        def moved(values: Mapping[str, int]) -> dict[str, int]:
            return {ids.get(agent, ""): value for agent, value in values.items()}

        return Basis(self.format, moved(self.byes), moved(self.places), moved(self.previous_ranks))

    def key(self, standing: Standing) -> tuple[float, ...]:
        """Higher is better. Elo is rounded so that the fit's last digits break no true tie."""
        elo = round(standing.elo.value or 0, 4)
        match self.format:
            case Format.ROUND_ROBIN:
                return standing.points, standing.game_wins
            case Format.GAUNTLET:
                return standing.games > 0, elo
            case Format.SWISS:
                return standing.points, elo
            case Format.KNOCKOUT:
                return (-self.places.get(standing.agent, 0),)


_PLAIN = Basis()


def standings_of(
    lineup: Lineup, results: Results, seed: int, previous_ranks: Mapping[str, int] | None = None
) -> list[Standing]:
    tallies = [tally for (*_, repeat), tally in sorted(results.items()) if lineup.is_ranked(repeat)]
    basis = Basis.of(lineup, results, seed)._replace(previous_ranks=previous_ranks or {})
    return rank(lineup.entrants, tallies, basis)


def rank(
    entrants: Sequence[Entrant], tallies: Sequence[Tally], basis: Basis = _PLAIN
) -> list[Standing]:
    """Best first. True ties share a rank."""
    if not entrants:
        return []
    by_id = {entrant.agent: entrant for entrant in sorted(entrants)}
    names = {agent: entrant.name for agent, entrant in by_id.items()}
    ratings = Ratings(list(names), tallies, memoryless_agents(tallies))
    standings = {
        agent: Standing(by_id[agent], label, ratings.elo(agent))
        for agent, label in labels(names).items()
    }
    for agent, standing in standings.items():
        standing.byes = basis.byes.get(agent, 0)
        standing.previous_rank = basis.previous_ranks.get(agent)
        standing.is_new = bool(basis.previous_ranks) and agent not in basis.previous_ranks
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
    ranked = sorted(standings.values(), key=basis.key, reverse=True)
    for place, (above, below) in enumerate(pairwise(ranked), 2):
        below.rank = above.rank if basis.key(above) == basis.key(below) else place
        if basis.format is Format.KNOCKOUT:
            continue
        if not ratings.is_clearly_above(above.agent, below.agent):
            above.weaker_than_next = ratings.is_clearly_above(below.agent, above.agent)
            above.close_to_next = not above.weaker_than_next
    return ranked
