"""A person plays by the rule options too."""

import pytest
from playwright.sync_api import expect

from tests.play.test_play import KNOWN_CELLS, against, play
from tests.play.test_play_web import cell, order, serve


def test_sea_battle_refuses_touching_and_needs_no_direction_for_one_cell(folder):
    lines = ["A0 right", "B4 right", "A5 right", "C0 right", "C4 right", "C7 right", "E0 right"]
    lines += ["F2", "E3", "random", "start", "resign"]
    output = play(folder, *lines, options=["--rules", "sea-battle"]).stdout
    assert "From B4 right, the Cruiser 1 would touch another ship" in output
    assert "From F2, the Submarine 1 would touch another ship" in output
    assert "Stern of the Submarine 2 (1 cell)" in output
    assert "Still to sink: ships of size 4, 3, 3, 2, 2, 2, 1, 1, 1, 1" in output
    assert "You gave up" in output


def test_hits_earn_shots_so_the_agent_never_fires_between_them(folder):
    options = [*against(folder), "--fire-again"]
    output = play(folder, "random", "start", *KNOWN_CELLS, options=options).stdout
    assert "You win, in 17 shots!" in output
    assert "bot fires at" not in output.partition("You fire at A0")[2]


def test_other_board_and_fleet(folder):
    options = "--board", "12x3", "--fleet", "Raft:2"
    output = play(folder, "C11 left", "D0", "C11", "resign", options=options).stdout
    assert "D0 is off the board: rows are A to C, and columns 0 to 11." in output
    assert "You fire at C11" in output


@pytest.mark.parametrize(
    ("rule", "news", "sunk"),
    [("--hide-ship-names", "A ship", False), ("--name-when-sunk", "The Carrier", True)],
)
def test_person_is_told_no_more_than_the_rules_allow(folder, rule, news, sunk):
    options = [*against(folder), rule]
    output = play(folder, "random", "start", *KNOWN_CELLS[:6], options=options).stdout
    assert f"You fire at A4: a hit. {news} is sunk!" in output
    assert "You fire at B0: a hit!" in output
    assert ("A ship is named only when it sinks." in output) == sunk
    assert " * " not in output.replace("* sunk", "")
    _, client = serve(folder, *options)
    order(client, "random"), order(client, "start")
    *_, state = (order(client, "fire", cell=name) for name in KNOWN_CELLS[:6])
    carrier, battleship, *_ = state["enemy"]["ships"]
    assert (carrier["sunk"], carrier["cells"], battleship["hits"]) == (sunk, [], 0)


def test_page_shows_a_touching_ship_as_illegal(folder, page):
    _, client = serve(folder, "--rules", "sea-battle")
    page.goto(str(client.base_url))
    expect(page.locator("#rules")).to_contain_text("Ships may not touch")
    cell(page, "yard", "A0").click()
    expect(page.locator("#task")).to_have_text("Place your Cruiser 1")
    for name, look in (("B4", "illegal"), ("A5", "preview")):
        cell(page, "yard", name).hover()
        expect(page.locator(f".hull.{look}")).to_have_count(1)
