"""`battlepy play` in the terminal."""

import re
import time

import pytest

from battlepy.play.duel import LEVELS
from battlepy.play.wording import opponent_titles
from tests.support import needs_confinement

ROWS = "ABCDEFGHIJ"
# Its ships lie along rows A to E from column 0, and it fires down column 9 first, then column 8.
KNOWN_FLEET = """
def placeShips(self):
    for row, ship in enumerate(self.ships):
        ship.placeShip((0, 9 - row), 3)
"""
KNOWN_CELLS = [f"{ROWS[row]}{x}" for row, size in enumerate([5, 4, 3, 3, 2]) for x in range(size)]
ON_THE_LEFT = [f"{row}0 right" for row in "ABCDE"]
ON_THE_RIGHT = ["A9 down", "F9 down", "A8 down", "D8 down", "G8 down"]


def play(folder, *lines, options=(), seed=1):
    return folder.run("play", "--seed", seed, *options, input="\n".join(lines) + "\n")


def against(folder, methods="", top=""):
    return ["--against", folder.agent("bot.py", KNOWN_FLEET + methods, top)]


def boards(output):
    """Each drawing as ten rows, and each row as one string of symbols for each board."""
    rows = [line for line in output.splitlines() if re.match(r"[A-J] [ \[]", line)]
    symbols = [[row[3:31:3], row[38::3]] for row in rows]
    return [symbols[start : start + 10] for start in range(0, len(symbols), 10)]


def test_a_whole_game_names_hits_announces_sinkings_and_keeps_the_score(folder):
    won = [*ON_THE_LEFT, "start", *KNOWN_CELLS]
    lost = [*ON_THE_RIGHT, "start", *(f"{row}{x}" for row in "IJ" for x in range(10))]
    output = play(folder, *won, "y", *lost, options=against(folder)).stdout
    assert "You fire at A0: a hit on the Carrier!" in output
    assert "You fire at A4: a hit. The Carrier is sunk!" in output
    assert "You win, in 17 shots!" in output
    assert "bot fires at E9: a hit. Your Carrier is sunk!" in output
    assert "bot wins, in 18 shots." in output
    assert re.search(r"You +1 +1[78] +17\.0\nbot +1 +18 +18\.0", output)


def test_the_enemy_fleet_is_hidden_until_the_game_ends(folder):
    output = play(folder, "random", "A0", "J9", "resign", options=against(folder)).stdout
    *_, during, after = ([enemy for _, enemy in board] for board in boards(output))
    assert during == ["x.........", *["." * 10] * 8, ".........o"]
    assert after[:5] == ["xCCCC.....", "BBBB......", "DDD.......", "SSS.......", "PP........"]
    assert "You gave up, so bot wins." in output


def test_a_placing_can_be_taken_back_and_an_illegal_one_is_explained(folder):
    lines = ["undo", "a0 up", "j9", "undo", "j9", "down", "west", "h7 down", "a0 r", "undo", "c2 s"]
    output = play(folder, *lines).stdout
    assert "There is nothing to take back." in output
    assert "From A0 up, the Carrier would leave the board" in output
    assert "Direction from J9 (up, left, or undo):" in output
    assert "From H7 down, the Battleship would cross your Carrier at J7." in output
    rows = [own for own, _ in boards(output)[-1]]
    assert rows == [*["." * 10] * 2, *["..B......."] * 4, *["." * 10] * 3, ".....CCCCC"]


def test_a_repeated_or_impossible_shot_costs_nothing(folder):
    output = play(folder, "random", "start", "b4", "B 4", "B10", "pass", "", "c5", "resign").stdout
    assert "You have fired at B4 already" in output
    assert "B10 is off the board: rows are A to J, and columns 0 to 9." in output
    assert "'pass' is not a cell." in output
    assert re.search(r"You +0 +2 +-\nHunt and Target +1 +[23] ", output)


def test_the_first_to_fire_is_drawn_by_lot_and_the_seed_repeats_it_all(folder):
    lines = ["random", "A0", "resign", "y"] * 8
    output = play(folder, *lines).stdout
    assert set(re.findall(r"By lot, (.*) first", output)) == {"you fire", "Hunt and Target fires"}
    assert play(folder, *lines).stdout == output
    assert boards(play(folder, *lines, seed=2).stdout) != boards(output)


def test_one_agent_lives_through_the_rematches_until_the_level_is_changed(folder):
    counting = "games = 0\ndef gameWon(self):\n    self.games += 1\n    print('won', self.games)"
    game = ["random", "start", "resign", "y"]
    done = play(
        folder, *game, *game, "level 9", "level 7", *game, options=against(folder, counting)
    )
    assert done.stderr.splitlines() == ["[bot.py] won 1", "[bot.py] won 2"]
    assert "Level 1: Random Player" in done.stdout
    assert "You gave up, so Champion wins." in done.stdout


@pytest.mark.parametrize("level", LEVELS)
def test_the_menu_gives_each_level_the_name_that_it_plays_under(folder, level):
    name = opponent_titles()[LEVELS[level]].removeprefix(f"Level {level}: ")
    assert f"{name} (level {level} of 7)" in play(folder, options=["--level", level]).stdout


def test_a_level_is_our_own_sample_whatever_the_current_folder_holds(folder):
    folder.write("samples/follower.py", "raise SystemExit")
    assert "Follower (level 3 of 7)" in play(folder, options=["--level", 3]).stdout


@pytest.mark.parametrize("trust", [[], ["--trust"]])
def test_the_persons_thinking_is_not_on_the_agents_clock(folder, trust):
    terminal = folder.terminal("play", "--clock", 0.3, *against(folder), *trust)
    terminal.type("random\nA0\n")
    terminal.wait_for("You fire at A0")
    time.sleep(0.7)
    terminal.type("".join(f"{cell}\n" for cell in KNOWN_CELLS[1:]) + "n\n")
    assert terminal.exit_code() == 0
    assert "You win, in 17 shots!" in terminal.shown
    assert "\x1b[38;5;" in terminal.shown


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ("def fireShot(self):\n    while True: pass", "it ran out of time"),
        ("def newGame(self):\n    raise ValueError('\\x1b[2J')", "its code raised an error"),
        pytest.param(
            "def fireShot(self):\n    open('/etc/passwd')",
            "The sandbox refused this",
            marks=needs_confinement,
        ),
        ("def fireShot(self):\n    __import__('os')._exit(3)", "it crashed"),
    ],
)
def test_a_forfeit_is_told_in_plain_words_and_a_rematch_follows(folder, methods, words):
    options = ["--clock", 0.2, *against(folder, methods)]
    output = play(folder, "random", "A0", "y", "random", "A0", "n", options=options).stdout
    assert output.count("You win! bot forfeits, because") == 2
    assert words in output and "\x1b" not in output


def test_an_agents_wasted_shots_are_told_as_such(folder):
    wasteful = "shots = [(9, 9), (9, 9), (50, -1)] * 2\ndef fireShot(self): return self.shots.pop()"
    lines = [*ON_THE_RIGHT, "J0", "J1", "J2"]
    output = play(folder, *lines, options=against(folder, wasteful)).stdout
    assert "bot fires off the board: a miss." in output
    assert "bot fires at A9: a hit on your Carrier!" in output
    assert "bot fires at A9 again: a miss." in output


@pytest.mark.parametrize(("key", "code"), [("\x04", 0), ("\x03", 130), ("quit\n", 0)])
def test_leaving_in_the_middle_of_a_game_is_quiet(folder, key, code):
    terminal = folder.terminal("play")
    terminal.type("random\nstart\n")
    terminal.wait_for("Your shot:")
    terminal.type(key)
    assert terminal.exit_code() == code
    after = terminal.shown.rpartition("Your shot:")[2].splitlines()[1:]
    assert len(after) == 1 and after[0].startswith("Play the same games again with --seed")


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        (["--against", "champion"], 1, "Did you mean 'samples.champion'?"),
        (["--against", "broken.py", "--web", "--no-browser"], 1, "ZeroDivisionError"),
        (["--against", "broken.py", "--level", 2], 2, "Give one of them"),
        (["--port", 8000], 2, "are for --web"),
    ],
)
def test_a_wrong_start_is_explained(folder, options, code, words):
    folder.write("broken.py", "1 / 0")
    done = folder.run("play", *options, code=code)
    assert words in done.stderr and not done.stdout


def test_an_agent_behind_a_url_plays_too(folder):
    server = folder.start("serve", folder.agent("bot.py", KNOWN_FLEET), "--port", 0)
    url = re.search(r"http://[\d.:]+\d", server.stdout.readline())[0]
    output = play(folder, *ON_THE_LEFT, *KNOWN_CELLS, options=["--against", url]).stdout
    assert "The Patrol Boat is sunk!" in output and "You win, in 17 shots!" in output


def test_agent_that_was_mended_after_a_forfeit_plays_its_new_code(folder):
    terminal = folder.terminal("play", *against(folder, "def newGame(self): 1 / 0"))
    terminal.type("random\nstart\n")
    terminal.wait_for("forfeits")
    against(folder, top="1 +")
    terminal.type("y\nrandom\nA0\n")
    terminal.wait_for("no longer loads")
    against(folder)
    terminal.type("B0\n")
    terminal.wait_for("You fire at B0")
    assert "was loaded again" in terminal.shown and "You fire at A0" not in terminal.shown


def test_a_level_may_be_named_and_an_answer_quoted(folder):
    output = play(folder, '"level Depth First"', options=["--level", "Follower"]).stdout
    assert "Follower (level 3 of 7)" in output and "Depth First (level 4 of 7)" in output
