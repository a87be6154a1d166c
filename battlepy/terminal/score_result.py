"""Scores in a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from math import ceil, floor

import click

from battlepy.authoring.score import Scoring
from battlepy.authoring.score_figures import GAMES_FOR_AN_INTERVAL, Difference, Score
from battlepy.common.text import counted, plain, plain_lines
from battlepy.match.labels import labels
from battlepy.stats.intervals import quantile
from battlepy.terminal.profile_result import profile_lines
from battlepy.terminal.wording import (
    cause_lines,
    file_lines,
    hint_lines,
    milliseconds,
    mixed_contest_lines,
    table_lines,
)

_HEADING = ("", "Sunk", "Mean shots", "95% interval", "Median", "Time a game")
_MOST_ROWS, _MOST_HISTOGRAMS = 18, 9
_TITLE_WIDTH, _BAR_WIDTH, _LINE_WIDTH = 11, 21, 80
_RARE = 0.005
"""The share of games at the far end that may be put in one row, so that they squash no others."""


def score_lines(scoring: Scoring) -> Iterator[str]:
    label_of = labels({score.agent: score.name for score in scoring.scores})
    named = [(label_of[score.agent], score) for score in scoring.ranking]
    yield from _histogram_lines([pair for pair in named[:_MOST_HISTOGRAMS] if pair[1].sunk])
    yield from table_lines([_HEADING, *(_row(label, score) for label, score in named)])
    yield ""
    for label, score in named:
        yield from _shortfall_lines(label, score)
    for (first, better), (second, worse) in pairwise(named):
        yield from _difference_lines(first, second, Difference(better, worse))
    lacks_interval = any(score.sunk and score.mean.low is None for _, score in named)
    if lacks_interval and scoring.games < GAMES_FOR_AN_INTERVAL:
        yield f"For intervals, give --games {GAMES_FOR_AN_INTERVAL} or more."
    yield from file_lines(score.side for _, score in named)
    yield from mixed_contest_lines((score.agent for _, score in named), scoring.options.rules)
    yield f"{counted(scoring.games, 'fleet')}. Fire at the same again with --seed {scoring.seed}"
    for label, score in named:
        for cause in score.side.causes.values():
            yield ""
            yield from cause_lines(label, cause, f"in game {cause.first_game}")
        yield from hint_lines(label, score.side.hints)
        if scoring.options.profile:
            yield from profile_lines(label, score.side.profile)
    for agent, error in scoring.load_errors.items():
        yield from ("", click.style(f"{plain(agent)} is disqualified:", fg="red"))
        yield f"  {plain(str(error))}"
        yield from (f"    {line}" for line in plain_lines(error.traceback))


def _row(label: str, score: Score) -> tuple[str, ...]:
    mean = score.mean
    return (
        label,
        f"{score.sunk:,}",
        "-" if mean.value is None else f"{mean.value:.2f}",
        "-" if mean.low is None else f"{mean.low:.2f} to {mean.high:.2f}",
        "-" if score.median is None else f"{score.median:g}",
        milliseconds(score.ms_per_game),
    )


def _shortfall_lines(label: str, score: Score) -> Iterator[str]:
    failures = []
    if forfeited := score.side.forfeits.total():
        failures.append(f"forfeited {counted(forfeited, 'game')}")
    if score.unfinished:
        fleets = counted(score.unfinished, "fleet")
        failures.append(f"left {fleets} afloat after {score.rules.shot_limit:,} shots")
    if failures:
        caveat = " Its mean leaves those out." if score.sunk else ""
        yield click.style(plain(f"{label} {' and '.join(failures)}.{caveat}"), fg="red", bold=True)


def _difference_lines(better: str, worse: str, difference: Difference) -> Iterator[str]:
    value, low, high = difference.mean
    if value is None:
        return
    # On the fleets that both sank, the one with the worse mean may be ahead.
    sign = 1 if value > 0 else -1
    first, second = (worse, better) if value > 0 else (better, worse)
    text, ending = f"{first} needs {abs(value):.2f} fewer shots than {second}", "."
    if low is not None and high is not None:
        least, most = sorted((sign * low + 0.0, sign * high + 0.0))
        text += f" ({least:.2f} to {most:.2f})"
        ending = "." if least > 0 else ", which luck could give."
    else:
        text += " in these games"
    if (both := difference.games) < len(difference.first.by_fleet):
        text += f", on the {counted(both, 'fleet')} that both sank"
    yield click.style(plain(text + ending), bold=True)


def _histogram_lines(named: Sequence[tuple[str, Score]]) -> Iterator[str]:
    """Side by side and to one scale, as many as fit a line."""
    abreast = (_LINE_WIDTH - _TITLE_WIDTH) // (_BAR_WIDTH + 2)
    for start in range(0, len(named), abreast):
        names, scores = zip(*named[start : start + abreast], strict=True)
        bands = _bands([score.shots for score in scores])
        shares = [[_share(score.shots, band) for score in scores] for band in bands]
        most = max(map(max, shares))
        heading = "".join(f"  {plain(name):{_BAR_WIDTH}.{_BAR_WIDTH}}" for name in names)
        yield click.style(f"{'Shots':>{_TITLE_WIDTH}}{heading}".rstrip(), bold=True)
        for band, row in zip(bands, shares, strict=True):
            title = f"{band[0]}-{band[-1]}" if len(band) > 1 else str(band[0])
            bars = "".join(f"  {_bar(share, most):{_BAR_WIDTH}}" for share in row)
            yield f"{title:>{_TITLE_WIDTH}}{bars}".rstrip()
        yield ""


def _bands(counts: Sequence[Counter[int]]) -> list[range]:
    """Runs of a round length, from 1: 41-45, 46-50."""
    least, most = min(map(min, counts)), max(map(max, counts))
    usual = max(ceil(quantile(shots, 1 - _RARE)) for shots in counts)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (usual - least) / step < _MOST_ROWS - 1)
    starts = range(floor((least - 1) / step) * step + 1, usual + 1, step)
    bands = [range(start, start + step) for start in starts]
    return bands if most in bands[-1] else [*bands, range(bands[-1].stop, most + 1)]


def _share(shots: Counter[int], band: range) -> float:
    return sum(games for number, games in shots.items() if number in band) / shots.total()


def _bar(share: float, most: float) -> str:
    if not share:
        return ""
    figure = f"{share:.0%}" if share >= 0.01 else "<1%"
    return f"{'#' * round(share / most * (_BAR_WIDTH - 5))} {figure}".lstrip()
