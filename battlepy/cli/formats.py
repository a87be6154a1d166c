"""The options that choose a tournament's format."""

import click

from battlepy.cli import options
from battlepy.cli.workers import check_match_count
from battlepy.common.errors import UsageError
from battlepy.common.text import counted
from battlepy.entries.gather import Entries
from battlepy.match.lineup import Entrant, Lineup
from battlepy.match.rounds import Format
from battlepy.tournament.formats.swiss import most_rounds
from battlepy.tournament.plan import Plan

format_options = options.together(
    click.option(
        "--format",
        type=click.Choice([format.value for format in Format], case_sensitive=False),
        show_default="round-robin",
        help="Who plays whom.",
    ),
    click.option(
        "--gauntlet",
        metavar="AGENT",
        multiple=True,
        help="Play only this agent against each of the others. It may be repeated.",
    ),
    click.option(
        "--rounds",
        type=click.IntRange(1),
        metavar="N",
        show_default="by the size of the field",
        help="Rounds of a Swiss.",
    ),
    click.option(
        "--finals", type=click.IntRange(2), metavar="N", help="The top N then play a knockout."
    ),
)


def plan_of(
    name: str | None, has_gauntlet: bool, matches: int, rounds: int | None, finals: int | None
) -> Plan:
    format = Format(name or (Format.GAUNTLET if has_gauntlet else Format.ROUND_ROBIN))
    if has_gauntlet and format is not Format.GAUNTLET:
        raise UsageError(f"--gauntlet is a format of its own. Leave out it or --format {name}.")
    if format is Format.GAUNTLET and not has_gauntlet:
        raise UsageError("a gauntlet needs the agent that plays the others. Add --gauntlet AGENT.")
    if rounds and format is not Format.SWISS:
        raise UsageError("--rounds is for --format swiss. Add that, or leave --rounds out.")
    if format is Format.KNOCKOUT and finals:
        raise UsageError("a knockout ends in a final of its own. Leave --finals out.")
    if format is Format.KNOCKOUT and matches > 1:
        raise UsageError("a knockout's pairs play one match. In place of --matches, raise --games.")
    return Plan(format, matches, rounds, finals or 0)


def check_plan(plan: Plan, entries: Entries) -> int:
    """Returns the most matches that it can take."""
    count = len(entries.sources) + len(entries.disqualified)
    if plan.finals > count:
        raise UsageError(f"--finals {plan.finals} is more than the {count:,} entries. Give fewer.")
    if plan.rounds and plan.rounds > (most := most_rounds(count)):
        raise UsageError(
            f"{count:,} entries have all met after {counted(most, 'round')}, and a Swiss has no "
            "rematch. Give fewer --rounds."
        )
    if len(entries.gauntlet) == count:
        raise UsageError("--gauntlet agents do not play each other. Name others for them to play.")
    entrants = tuple(Entrant(spec, "", "") for spec in entries.sources)
    matches = plan.fitted(Lineup(entrants, gauntlet=tuple(entries.gauntlet))).match_count
    check_match_count(matches, "Give fewer --matches.")
    return matches
