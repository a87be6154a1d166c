"""A URL as an agent that plays properly."""

import re
import shutil
from urllib.parse import unquote

import pytest

from battlepy.common.errors import LoadError
from battlepy.entries.source import RemoteSource
from battlepy.game.grid import cell_at
from battlepy.game.record import Ending, Fault, Reason
from battlepy.game.referee import Referee
from battlepy.game.rules import Rules
from battlepy.seats.options import AgentOptions
from battlepy.seats.remote import remote_seat
from battlepy.seats.scripted import AbsentSeat
from tests.rest_support import GRID, SHIP_LABELS, dead_url, play, service
from tests.support import ROOT

WATER = cell_at("J", 10)


def test_url_plays_a_battle_on_one_connection(folder):
    with service() as player:
        done = folder.run("battle", "--p1", player.url, "--games", 2)
    assert "forfeited" not in done.stdout
    assert "--hide-ship-names" in done.stdout
    assert player.calls.count("start") == player.calls.count("delete") == 2
    # The other one only showed that the service was up.
    assert player.connections == 2


def test_winner_hears_the_result_of_its_last_shot():
    with service(shots=SHIP_LABELS) as player:
        (record,) = play(player.url, [WATER])
    assert (record.winner, record.ending) == (0, Ending.SUNK)
    assert player.calls[:5] == ["start", "shot", "shot-result/1", "receive-shot/J/10", "shot"]
    assert player.calls[-3:] == ["shot", "shot-result/2", "delete"]


def test_loser_receives_the_last_shot():
    with service(shots=[("J", 10)]) as player:
        (record,) = play(player.url, [cell_at(*label) for label in SHIP_LABELS])
    assert (record.winner, record.faults) == (1, ())
    assert player.calls[-3:] == ["shot-result/0", "receive-shot/E/2", "delete"]


def test_its_second_shot_at_a_hit_cell_is_a_hit_to_it_and_a_miss_on_the_record():
    shots = [("E", 1), ("E", 1), ("E", 2), ("E", 1), ("J", 1), ("J", 1), *SHIP_LABELS]
    with service(shots=shots) as player:
        (record,) = play(player.url, [WATER])
    told = [int(call[-1]) for call in player.calls if call.startswith("shot-result")]
    assert told[:6] == [1, 1, 2, 2, 0, 0]
    assert [move.result for move in record.moves() if move.side == 0][:6] == [1, 0, 2, 0, 0, 0]


def test_it_may_answer_hit_and_sunk_again_to_the_opponents_repeats():
    with service(shots=SHIP_LABELS) as player:
        (record,) = play(player.url, [cell_at("E", 1), cell_at("E", 1), cell_at("E", 2)])
    assert (record.winner, record.faults) == (0, ())


def test_opponents_shot_off_the_board_is_not_sent():
    with service(shots=SHIP_LABELS) as player:
        (record,) = play(player.url, [(-1, 3), (10, 0)])
    assert (record.winner, record.faults) == (0, ())
    assert not any(call.startswith("receive-shot") for call in player.calls)


def test_drawn_game_is_deleted(monkeypatch):
    monkeypatch.setattr("battlepy.game.rules.SHOTS_PER_CELL", 1)
    with service(shots=[("J", 10)]) as player:
        records = play(player.url, [(-1, -1)], games=2)
    assert [record.ending for record in records] == [Ending.DRAW] * 2
    ends = [call for call in player.calls if call in ("start", "delete")]
    assert ends == ["start", "delete", "start", "delete"]


def test_game_that_the_opponent_forfeits_is_deleted():
    absent = AbsentSeat("absent", Fault(Reason.CRASH, "gone"))
    with service() as player, remote_seat(RemoteSource(player.url), AgentOptions()) as seat:
        assert Referee(Rules(), (seat, absent)).play(0).winner == 0
        assert player.calls == ["start", "delete"]


def test_game_that_is_cut_short_is_deleted():
    with service() as player:
        with remote_seat(RemoteSource(player.url), AgentOptions()) as seat:
            seat.start()
        assert player.calls == ["start", "delete"]


@pytest.mark.parametrize("game_id", ["a/b?c#d", "..", "é %2F\r\n", "{letter}", "1:2+3=", 7])
def test_any_game_id_stays_one_segment_of_the_path(game_id):
    with service(shots=SHIP_LABELS, game_id=game_id) as player:
        (record,) = play(player.url, [WATER])
    assert not record.faults
    assert {unquote(path.split("/")[3]) for _, path in player.requests[1:]} == {str(game_id)}


@pytest.mark.parametrize("tail", ["/alice", "/alice/", "/alice/battleship/game"])
def test_path_of_the_url_goes_before_the_protocols(tail):
    with service(shots=SHIP_LABELS) as player:
        play(player.url.upper() + tail, [WATER])
    assert player.requests[0] == ("POST", "/alice/battleship/game")


def test_fleet_of_the_same_sizes_may_have_other_names_and_order():
    rules = Rules(fleet=(("a", 2), ("b", 3), ("c", 5), ("d", 3), ("e", 4)))
    with service() as player, remote_seat(RemoteSource(player.url), AgentOptions(rules)) as seat:
        assert seat.start().to_string() == GRID.translate(str.maketrans("12345", "35241"))


@pytest.mark.parametrize("command", [["battle", "--p1"], ["tournament", "samples.density"]])
@pytest.mark.parametrize("rule", [["--board", "8x8"], ["--fleet", "Raft:2"], ["--name-when-sunk"]])
def test_rules_that_the_protocol_cannot_express_are_refused_before_play(folder, command, rule):
    with service() as player:
        assert f"Leave out {rule[0]}" in folder.run(*command, player.url, *rule, code=2).stderr
    assert not player.connections


def test_service_that_is_down_is_a_load_failure(folder):
    with dead_url() as url:
        assert f"nothing answers at {url}" in folder.run("battle", "--p1", url, code=1).stderr


@pytest.mark.parametrize(
    "form", ["http://", "http://[", "{}0000", "{}x", "{}?a=1", "{}#a", "{} fast", "http://a..b"]
)
def test_malformed_url_is_a_load_failure(form):
    with service() as player, pytest.raises(LoadError, match=r"not the URL|no argstring"):
        play(form.format(player.url), [WATER])


def test_password_in_a_url_is_refused_and_not_shown():
    with service() as player, pytest.raises(LoadError, match="password") as caught:
        play(player.url.replace("//", "//me:hunter2@"), [WATER])
    assert "hunter2" not in str(caught.value)


def test_only_other_machines_are_reached_through_the_proxy(monkeypatch):
    with service(shots=SHIP_LABELS) as player, service(shots=SHIP_LABELS) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert play(player.url, [WATER])[0].winner == 0
        assert not proxy.connections
        assert play("http://agent.invalid", [WATER])[0].winner == 0
    assert proxy.requests[1] == ("POST", "http://agent.invalid/battleship/game/g/shot")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_player_in_the_docs_beats_a_random_one_with_no_forfeit(folder):
    (script,) = re.findall(r"```js\n(.*?)```", (ROOT / "docs/rest.md").read_text("utf-8"), re.S)
    folder.write("player.mjs", script)
    node = folder.start("player.mjs", command=["node"], env=folder.env | {"PORT": "0"})
    url = f"http://127.0.0.1:{int(node.stdout.readline())}"
    result = folder.json("battle", "--p1", url, "--p2", "samples.random_player", "--games", 6)
    assert result["players"][0]["forfeits"] == {}
    assert result["players"][0]["wins"] >= 3
