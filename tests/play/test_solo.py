import re

import pytest

from tests.support import press_ctrl_c

ROWS = "ABCDEFGHIJ"
EVERY_CELL = [f"{row}{column}" for row in ROWS for column in range(10)]


def solo(folder, *lines, options=(), seed=5):
    return folder.run("solo", "--seed", seed, *options, input="\n".join(lines) + "\n").stdout


def last_board(output):
    rows = re.findall(r"^[A-J] ((?:[.xo] ){10})$", output, re.MULTILINE)[-10:]
    return dict(zip(EVERY_CELL, "".join(rows).split(), strict=True))


@pytest.fixture
def fleet(folder):
    """Each ship's cells, as giving up reveals them."""
    lay = re.findall(r"The (\w+) lay from (..) to (..)\.", solo(folder, "resign"))
    return {
        name: [c for c in EVERY_CELL if a[0] <= c[0] <= b[0] and a[1] <= c[1] <= b[1]]
        for name, a, b in lay
    }


def split(fleet):
    ships = [cell for cells in fleet.values() for cell in cells]
    return ships, [cell for cell in EVERY_CELL if cell not in ships]


def test_sinking_the_classic_fleet_with_nineteen_misses_wins(folder, fleet):
    sizes = {"carrier": 5, "battleship": 4, "cruiser": 3, "submarine": 3, "destroyer": 2}
    assert {name: len(cells) for name, cells in fleet.items()} == sizes
    ships, water = split(fleet)
    output = solo(folder, *water[:19], *ships, "n")
    assert re.findall(r"^You sunk the (\w+)!$", output, re.MULTILINE) == list(sizes)
    assert "\nYOU WIN!\n" in output and "SORRY" not in output
    marks = dict.fromkeys(water[:19], "o") | dict.fromkeys(ships, "x")
    assert last_board(output) == dict.fromkeys(EVERY_CELL, ".") | marks


def test_the_twentieth_miss_loses_and_a_typing_error_is_no_miss(folder, fleet):
    _, water = split(fleet)
    output = solo(folder, "B10", "", "what", *water[:20], "n")
    assert "B10 is off the board: rows are A to J, and columns 0 to 9." in output
    assert output.count("is a miss.") == 20
    assert "\nSORRY! NO GUESSES LEFT.\n" in output and "YOU WIN" not in output


def test_firing_again_is_a_miss_but_an_x_stays_an_x(folder, fleet):
    ships, water = split(fleet)
    output = solo(folder, ships[0], ships[0], water[0], water[0], options=["--max-misses", 3])
    assert output.count("counts as a miss") == 2 and "SORRY! NO GUESSES LEFT." in output
    assert (last_board(output)[ships[0]], last_board(output)[water[0]]) == ("x", "o")


def test_play_again_is_asked_until_it_is_answered_and_hides_a_new_fleet(folder):
    output = solo(folder, "resign", "x", "8", "", "Y", "resign", "N", "A0")
    assert output.count("Play again (Y/N)?") == 5
    places = re.findall(r"lay from .*", output)
    assert len(places) == 10 and places[:5] != places[5:]


def test_the_seed_that_is_shown_at_the_end_repeats_the_game(folder):
    output = folder.run("solo", input="resign\n").stdout
    (seed,) = re.findall(r"--seed (\d+)", output)
    assert output.endswith(f"--seed {seed}\n")
    assert solo(folder, "resign", seed=seed) == output


def test_bytes_that_are_no_text_are_asked_for_again(folder):
    (folder.path / "moves").write_bytes(b"\xef\xbb\xbfa0\r\n\xff\xfe\r\nb1")
    with open(folder.path / "moves") as moves:
        output, errors = folder.start("solo", stdin=moves).communicate()
    assert "A0 is a" in output and "is not a cell" in output and "B1 is a" in output
    assert not errors


def test_ctrl_c_leaves_quietly(folder):
    terminal = folder.terminal("solo")
    terminal.wait_for("Your shot")
    press_ctrl_c(terminal.process)
    assert terminal.exit_code() == 130
    assert "Traceback" not in terminal.shown and "Abort" not in terminal.shown
