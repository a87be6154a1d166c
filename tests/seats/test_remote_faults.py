"""A URL as an agent that misbehaves: one small server for each fault."""

import gzip
import shutil
import ssl
import subprocess
import time
from itertools import chain, repeat

import pytest

from battlepy.common.errors import LoadError
from battlepy.entries.source import RemoteSource
from battlepy.game.grid import cell_at
from battlepy.game.record import Reason
from battlepy.game.seat import FaultError
from battlepy.seats.options import AgentOptions
from battlepy.seats.remote import remote_seat
from tests.rest_support import GRID, SHIP_LABELS, http, play, service

WATER = cell_at("J", 10)
OK = b"HTTP/1.1 200 OK\r\n"
SHOT = b'{"letter": "A", "number": 1}'


def start(grid=GRID, game_id="g"):
    return http({"gameId": game_id, "grid": grid})


def trickle(first, forever):
    def pieces():
        yield first
        while True:
            time.sleep(0.01)
            yield forever

    return pieces


PROTOCOL_FAULTS = {
    "short grid": ("start", start(GRID[1:]), "100 digits, not 99"),
    "grid with no ships": ("start", start("0" * 100), "ship 1 is not placed"),
    "broken ship": ("start", start("111101" + GRID[6:]), "unbroken line"),
    "grid as a list": ("start", start(list(GRID)), "string of 100 digits"),
    "no id": ("start", http({"grid": GRID}), "gameId must be"),
    "endless id": ("start", start(game_id="x" * 1001), "gameId must be"),
    "row K": ("shot", http({"letter": "K", "number": 1}), '200 {"letter": "K"'),
    "column 0": ("shot", http({"letter": "A", "number": 0}), "a shot is"),
    "small letter": ("shot", http({"letter": "a", "number": 1}), "a shot is"),
    "number as text": ("shot", http({"letter": "A", "number": "1"}), "a shot is"),
    "number as true": ("shot", http({"letter": "A", "number": True}), "a shot is"),
    "lie": ("receive-shot", http({"result": 1}), "its own grid gives 0 (miss)"),
    "result as false": ("receive-shot", http({"result": False}), "must be the integer"),
    "not JSON": ("shot", http(b"<html>\xff"), "no JSON object"),
    "deep JSON": ("shot", http(b"[" * 60_000), "no JSON object"),
    "oversized": ("shot", http(SHOT + b" " * 2**16), "over 64 KiB"),
    "flood": ("shot", lambda: chain([OK + b"\r\n"], repeat(b" " * 4096)), "over 64 KiB"),
    "flood of headers": ("shot", lambda: chain([OK], repeat(b"A: b\r\n" * 999)), "no whole reply"),
    "compressed": (
        "shot",
        http(gzip.compress(SHOT + b" " * 2**22), headers="Content-Encoding: gzip\r\n"),
        "compressed",
    ),
    "error status": ("shot", http(SHOT, 500), "error status 500"),
    "redirect": ("start", http({}, 307, "Location: /battleship/game\r\n"), "not followed"),
    "dropped connection": ("shot", list, "no whole reply"),
    "half a body": ("shot", lambda: [http(SHOT)[:-5]], "no whole reply"),
    "not HTTP": ("shot", lambda: [b"hello\r\n\r\n"], "no whole reply"),
}
TRICKLES = {
    "silence": trickle(b"", b""),
    "headers": trickle(OK + b"X: ", b"x"),
    "body": trickle(OK + b"Content-Length: 60000\r\n\r\n", b" "),
    "body that ends with the connection": trickle(OK + b"\r\n" + SHOT, b" "),
    "interim replies": trickle(b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
}


@pytest.mark.parametrize("name", PROTOCOL_FAULTS)
def test_bad_reply_forfeits_each_game_and_names_the_request(name):
    action, reply, problem = PROTOCOL_FAULTS[name]
    with service({action: reply}) as player:
        records = play(player.url, [WATER], games=2)
    for record in records:
        assert (record.winner, record.forfeit.reason) == (1, Reason.PROTOCOL)
        assert problem in record.forfeit.message
        request = "POST /battleship/game" + ("" if action == "start" else f"/g/{action}")
        assert request in record.forfeit.message
        assert len(record.forfeit.message) < 600
    assert player.calls.count("start") == 2


@pytest.mark.parametrize("name", TRICKLES)
def test_reply_that_never_ends_forfeits_on_the_clock(name):
    with service({"start": TRICKLES[name]}) as player:
        (record,) = play(player.url, [WATER], clock=0.2)
    assert (record.winner, record.forfeit.reason) == (1, Reason.CLOCK)
    assert "POST /battleship/game" in record.forfeit.message


def test_clock_adds_up_a_games_requests():
    def slow():
        time.sleep(0.1)
        yield http(SHOT, headers="Connection: close\r\n")

    with service({"shot": slow}) as player:
        (record,) = play(player.url, [WATER], clock=0.35)
    assert record.forfeit.reason is Reason.CLOCK
    assert record.seconds[0] >= 0.35


def test_service_plays_the_next_game_after_it_ran_out_of_time():
    with (
        service({"start": TRICKLES["body"]}) as player,
        remote_seat(RemoteSource(player.url), AgentOptions(remote_clock=1)) as seat,
    ):
        with pytest.raises(FaultError):
            seat.start()
        player.faults.clear()
        assert seat.start().to_string() == GRID


@pytest.mark.parametrize("reply", [http(b"oops", 500), list, http(b"x" * 2**17)], ids="abc")
def test_replies_to_shot_result_and_delete_are_not_judged(reply):
    with service({"shot-result": reply, "delete": reply}, SHIP_LABELS) as player:
        records = play(player.url, [WATER], games=2)
    assert [(record.winner, record.faults) for record in records] == [(0, ())] * 2


def test_delete_that_never_ends_costs_no_game(monkeypatch):
    monkeypatch.setattr("battlepy.seats.remote.seat.DELETE_SECONDS", 0.05)
    with service({"delete": TRICKLES["headers"]}, SHIP_LABELS) as player:
        records = play(player.url, [WATER], games=2)
    assert [(record.winner, record.faults) for record in records] == [(0, ())] * 2


@pytest.mark.parametrize("faults", [{"start": start("1")}, {"shot": http({})}])
def test_forfeited_game_is_deleted_once(faults):
    with service(faults) as player:
        play(player.url, [WATER])
    assert player.calls.index("delete") == len(player.calls) - 1


def test_reply_cannot_steer_the_terminal(folder):
    with service({"shot": http(b"\x1b[2Jgone")}) as player:
        shown = folder.run("battle", "--p1", player.url, "--games", 3).stdout
    assert "forfeited 3 games (protocol)" in shown
    assert r"\x1b[2Jgone" in shown


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_https_needs_a_trusted_certificate_and_keeps_the_clock(folder, monkeypatch):
    request = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=t"
    address = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *address], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    with service(shots=SHIP_LABELS, tls=tls) as player:
        with pytest.raises(LoadError, match="CERTIFICATE_VERIFY_FAILED"):
            play(player.url, [WATER])
        monkeypatch.setenv("SSL_CERT_FILE", "cert.pem")
        assert play(player.url, [WATER])[0].winner == 0
        player.faults["start"] = TRICKLES["headers"]
        assert play(player.url, [WATER], clock=0.3)[0].forfeit.reason is Reason.CLOCK
