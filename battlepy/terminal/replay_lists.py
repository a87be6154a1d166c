"""The matches of a results file, and the games of a match, as tables."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from battlepy.common.text import counted, plain
from battlepy.match.labels import side_labels
from battlepy.match.rounds import KNOCKOUT
from battlepy.store.outcomes import Outcome
from battlepy.store.reading import SavedMatch
from battlepy.terminal.wording import table_lines


def match_lines(matches: Sequence[SavedMatch], current: Collection[int]) -> Iterator[str]:
    """`current` holds the numbers of those that count."""
    digits = len(str(matches[-1].number))
    rows = [("Match", "Wins", "Draws", "Forfeits", "")]
    for match in matches:
        tally = match.tally
        stage = "knockout" if match.repeat == KNOCKOUT else ""
        state = stage if match.number in current else "superseded"
        rows.append(
            (
                f"{match.number:>{digits}}  {' against '.join(side_labels(tally))}",
                " : ".join(f"{side.wins:,}" for side in tally.sides),
                f"{tally.draws:,}",
                " : ".join(f"{side.forfeits.total():,}" for side in tally.sides),
                state if match.finished else "interrupted",
            )
        )
    return table_lines(rows)


def game_lines(match: SavedMatch, outcomes: Iterable[Outcome]) -> Iterator[str]:
    names = [plain(name) for name in side_labels(match.tally)]
    digits = len(str(match.tally.games))
    for number, winner, shots, forfeit in outcomes:
        if winner is None:
            words = "a draw"
        elif forfeit:
            words = f"{names[1 - winner]} forfeits ({forfeit.reason}): {plain(forfeit.message)}"
        else:
            words = f"{names[winner]} beats {names[1 - winner]} in {counted(shots, 'shot')}"
        yield f"--match {match.number} --game {number:<{digits}}  {words}"
