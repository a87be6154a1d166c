"""What a person is told of a game against an agent, in the terminal and on the page alike."""

from collections.abc import Iterator

from battlepy.common.errors import MachineError
from battlepy.common.text import counted, plain, plain_lines
from battlepy.entries.bundled import LADDER
from battlepy.game.grid import Result
from battlepy.game.record import SIDES, GameRecord, Reason
from battlepy.game.rules import Rules
from battlepy.play.cells import cell_name
from battlepy.play.duel import LEVELS, Duel
from battlepy.play.human_seat import OPPONENT, PERSON, HumanSeat, Shot

_FAILINGS = {
    Reason.EXCEPTION: "its code raised an error",
    Reason.CLOCK: "it ran out of time",
    Reason.PLACEMENT: "it could not place its fleet",
    Reason.BAD_SHOT: "it answered with something that is no shot",
    Reason.FORBIDDEN_MODULE: "it imported a forbidden module",
    Reason.CRASH: "it crashed",
    Reason.PROTOCOL: "it gave a wrong answer, or none",
}


def opponent_titles() -> dict[str, str]:
    """For each spec of the ladder, such a title as `Level 4: Depth First`."""
    return {
        LEVELS[level]: f"Level {level}: {name}" for level, name in enumerate(LADDER.values(), 1)
    }


def rules_news(rules: Rules) -> str:
    """What differs from the standard game, if anything."""
    said = {
        "Ships may not touch, even at a corner.": rules.no_touching,
        "A hit earns another shot.": rules.fire_again,
        "Nobody is told which ship they hit.": rules.hide_ship_names,
        "A ship is named only when it sinks.": rules.name_when_sunk,
    }
    return " ".join(sentence for sentence, holds in said.items() if holds)


def lot_news(duel: Duel) -> str:
    news = f"{duel.name} has changed, and was loaded again. " if duel.is_reloaded else ""
    return f"{news}By lot, {'you fire' if duel.first == PERSON else f'{duel.name} fires'} first."


def latest_shots(seat: HumanSeat) -> list[Shot]:
    """The person's last shot and whatever came after it."""
    own = [number for number, shot in enumerate(seat.shots) if shot.side == PERSON]
    return seat.shots[own[-1] if own else 0 :]


def shot_news(shot: Shot, duel: Duel, rules: Rules) -> str:
    if not rules.on_board(shot.cell):
        return f"{duel.name} fires off the board: a miss."
    mine = shot.side == PERSON
    fires = f"{'You fire' if mine else f'{duel.name} fires'} at {cell_name(shot.cell, rules)}"
    if shot.result.ship is None:
        return f"{fires}{' again' if shot.repeated else ''}: a miss."
    name = shot.result.name if mine else rules.fleet[shot.result.ship][0]
    whose = "the" if mine else "your"
    if shot.result.kind is Result.SUNK:
        news = f"a hit. {f'{whose.title()} {name}' if name else 'A ship'} is sunk!"
    else:
        news = f"a hit on {whose} {name}!" if name else "a hit!"
    return f"{fires}: {news}"


def verdict(record: GameRecord, duel: Duel) -> str:
    if record.forfeit and record.winner == PERSON:
        return f"You win! {duel.name} forfeits, because {_FAILINGS[record.forfeit.reason]}."
    if record.forfeit:
        return f"You gave up, so {duel.name} wins."
    # A person never fires at a cell twice, so no game lasts long enough to be drawn.
    if record.winner == PERSON:
        return f"You win, in {counted(len(record.shots_by(PERSON)), 'shot')}!"
    return f"{duel.name} wins, in {counted(len(record.shots_by(OPPONENT)), 'shot')}."


def fault_lines(record: GameRecord, duel: Duel) -> Iterator[str]:
    """The message and the traceback of each thing that the agent did wrong."""
    for side, fault in record.faults:
        if side == OPPONENT:
            late = "" if fault is record.forfeit else f"{duel.name} failed once the game was over: "
            yield late + plain(fault.message)
            yield from (f"  {line}" for line in plain_lines(fault.traceback))


def score_rows(record: GameRecord, duel: Duel) -> list[tuple[str, str, str, str]]:
    """A heading, and a row for each side. `record` is the game that has just ended."""
    rows = [("Player", "Games won", "Shots this game", "Mean shots to win")]
    for side in SIDES:
        played = duel.tally.sides[side]
        mean = "-" if played.mean_shots_to_win is None else f"{played.mean_shots_to_win:.1f}"
        rows.append((played.name, str(played.wins), str(len(record.shots_by(side))), mean))
    return rows


def void_news(error: MachineError) -> str:
    return f"That game does not count: {plain(str(error))}"
