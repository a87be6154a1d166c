"""Games against an agent, in the terminal."""

from functools import partial

from rich.text import Text

from battlepy.common.errors import MachineError
from battlepy.game.grid import Grid, Result
from battlepy.game.placements import Cell
from battlepy.game.record import GameRecord
from battlepy.play import wording
from battlepy.play.cells import parse_cell
from battlepy.play.duel import LEVELS, Duel, Opponents
from battlepy.play.human_seat import OPPONENT, PERSON, HumanSeat, shows_wrecks
from battlepy.play.terminal.dialogue import FIRING_HELP, RESIGN, Dialogue
from battlepy.play.terminal.placing import Placing, introduce
from battlepy.terminal.board import KEY, Board, Boards
from battlepy.terminal.wording import table_lines


def play_duels(dialogue: Dialogue, opponents: Opponents, duel: Duel) -> None:
    """Plays until the person has had enough."""
    introduce(dialogue, duel)
    if news := wording.rules_news(opponents.rules):
        dialogue.say(news)
    dialogue.say(f'For another opponent, type "level 1" (the easiest) to "level {len(LEVELS)}".')
    while True:
        duel, fleet = Placing(dialogue, opponents, duel).run()
        try:
            seat, record = duel.play(fleet, partial(_aim, dialogue, duel))
        except MachineError as error:
            dialogue.say(wording.void_news(error), "bold")
            continue
        _show_ending(dialogue, duel, seat, record)
        if not dialogue.play_again():
            return


def _aim(dialogue: Dialogue, duel: Duel, seat: HumanSeat) -> Cell | None:
    def understand(line: str) -> Cell | None:
        return None if line in RESIGN else seat.require_fresh(parse_cell(line, seat.fleet.rules))

    _draw_boards(dialogue, duel, seat, duel.secret_fleet, hidden=True)
    dialogue.say(f"Still to sink: {_ships_to_sink(seat)}", "dim")
    if not seat.shots_by(PERSON):
        dialogue.say(f"Key: {KEY}", "dim")
        dialogue.say(FIRING_HELP)
        dialogue.say(wording.lot_news(duel))
    _tell_latest_shots(dialogue, duel, seat)
    return dialogue.ask("Your shot:", understand, FIRING_HELP)


def _ships_to_sink(seat: HumanSeat) -> str:
    sunk, ships = seat.known_sunk(), enumerate(seat.fleet.rules.fleet)
    afloat = [(name, size) for ship, (name, size) in ships if ship not in sunk]
    left = ", ".join(f"{name} {size}" for name, size in afloat)
    # "Cruiser 1 3" would be a riddle.
    if any(name[-1].isdigit() for name, _ in seat.fleet.rules.fleet):
        left = "ships of size " + ", ".join(str(size) for _, size in afloat)
    unknown = sum(shot.result.kind is Result.SUNK for shot in seat.shots_by(PERSON)) - len(sunk)
    return f"{left}, less the {unknown} that you have sunk" if unknown else left


def _draw_boards(
    dialogue: Dialogue, duel: Duel, seat: HumanSeat, enemy: Grid, *, hidden: bool
) -> None:
    fired, taken = ([shot.cell for shot in seat.shots_by(side)] for side in (PERSON, OPPONENT))
    wrecks = not hidden or shows_wrecks(enemy.rules)
    dialogue.draw(
        Boards(
            Board(seat.fleet, taken, "Your fleet", lettered=True),
            Board(enemy, fired, duel.name, hidden=hidden, wrecks=wrecks, lettered=True),
        )
    )


def _tell_latest_shots(dialogue: Dialogue, duel: Duel, seat: HumanSeat) -> None:
    for shot in wording.latest_shots(seat):
        colour = "green" if shot.side == PERSON else "red"
        styles = {Result.MISS: "", Result.HIT: colour, Result.SUNK: f"bold {colour}"}
        dialogue.say(wording.shot_news(shot, duel, seat.fleet.rules), styles[shot.result.kind])


def _show_ending(dialogue: Dialogue, duel: Duel, seat: HumanSeat, record: GameRecord) -> None:
    if enemy := record.fleets[OPPONENT]:
        _draw_boards(dialogue, duel, seat, enemy, hidden=False)
    if not (record.forfeit and record.winner == OPPONENT):
        _tell_latest_shots(dialogue, duel, seat)
    colour = "green" if record.winner == PERSON else "red"
    dialogue.say(wording.verdict(record, duel), f"bold {colour}")
    for line in wording.fault_lines(record, duel):
        dialogue.say(f"  {line}")
    dialogue.draw(Text.from_ansi("\n".join(table_lines(wording.score_rows(record, duel)))))
