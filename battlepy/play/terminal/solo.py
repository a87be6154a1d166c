"""The solo game, in the terminal."""

from functools import partial
from random import Random

from battlepy.common.text import counted
from battlepy.game.grid import Result
from battlepy.game.placements import Cell
from battlepy.play.cells import cell_name, parse_cell
from battlepy.play.human_seat import PERSON, Shot
from battlepy.play.solo import SOLO_RULES, SoloGame
from battlepy.play.terminal.dialogue import FIRING_HELP, RESIGN, Dialogue
from battlepy.terminal.board import Board


def play_solo(dialogue: Dialogue, generator: Random, max_misses: int) -> None:
    """Plays until the person has had enough."""
    ships = ", ".join(f"{name} {size}" for name, size in SOLO_RULES.fleet)
    dialogue.say(f"A fleet is hidden: {ships}.", "bold")
    misses = counted(max_misses, "miss", "misses")
    dialogue.say(f"Sink it before you have made {misses}. x is a hit, and o a miss.")
    dialogue.say(FIRING_HELP)
    while True:
        game = SoloGame(generator, max_misses, partial(_aim, dialogue))
        _show_ending(dialogue, game, won=game.play())
        if not dialogue.play_again():
            return


def _aim(dialogue: Dialogue, game: SoloGame) -> Cell | None:
    _show(dialogue, game)
    return dialogue.ask(
        f"Your shot ({counted(game.misses_left, 'miss', 'misses')} left):",
        lambda line: None if line in RESIGN else parse_cell(line, SOLO_RULES),
        FIRING_HELP,
    )


def _show(dialogue: Dialogue, game: SoloGame) -> None:
    shots = game.seat.shots_by(PERSON)
    cells = [shot.cell for shot in shots]
    dialogue.draw(Board(game.fleet, cells, hidden=True, lettered=True, simple=True))
    if shots:
        _tell(dialogue, shots[-1])


def _tell(dialogue: Dialogue, shot: Shot) -> None:
    name = cell_name(shot.cell, SOLO_RULES)
    if shot.repeated:
        dialogue.say(f"You have fired at {name} before, so that counts as a miss.", "yellow")
    elif shot.result.kind is Result.MISS:
        dialogue.say(f"{name} is a miss.")
    else:
        dialogue.say(f"{name} is a hit!", "green")
    if shot.result.kind is Result.SUNK:
        dialogue.say(f"You sunk the {shot.result.name}!", "bold green")


def _show_ending(dialogue: Dialogue, game: SoloGame, *, won: bool) -> None:
    if won:
        _show(dialogue, game)
        dialogue.say("YOU WIN!", "bold green")
        return
    if not game.misses_left:
        _show(dialogue, game)
        dialogue.say("SORRY! NO GUESSES LEFT.", "bold red")
    fired = {shot.cell for shot in game.seat.shots_by(PERSON)}
    for ship, (name, _) in enumerate(SOLO_RULES.fleet):
        if not fired.issuperset(cells := game.fleet.cells_of(ship)):
            stern, *_, bow = sorted(cell_name(cell, SOLO_RULES) for cell in cells)
            dialogue.say(f"The {name} lay from {stern} to {bow}.")
