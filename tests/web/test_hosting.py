"""Hosting an app: the port, and keeping other web sites out."""

import socket
import sys

import httpx
import pytest

from battlepy.common.errors import BattlePyError
from battlepy.web.hosting import host_app
from tests.support import PATIENCE, Folder

APP = """
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from battlepy.web.hosting import host_app

app = Starlette(routes=[Route("/", Response("served"), methods=["POST"])])
host_app(app, "localhost", 0, lambda url: print(url, flush=True))
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with Folder(tmp_path_factory.mktemp("hosted")) as folder:
        url = folder.start("-c", APP, command=[sys.executable]).stdout.readline().strip()
        with httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE) as client:
            yield client


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Host": "LocalHost:81"},
        {"Host": "[::1]:81"},
        {"Host": "localhost:81", "Origin": "http://localhost:81"},
    ],
)
def test_programs_and_its_own_pages_are_served(client, headers):
    assert client.post("/", headers=headers).text == "served"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.invalid"},
        {"Host": "127.0.0.1.site.invalid"},
        {"Host": "["},
        {"Host": "site.invalid", "Origin": "http://site.invalid"},
        {"Origin": "http://site.invalid"},
        {"Origin": "null"},
        {"Host": "localhost:81", "Origin": "http://localhost:82"},
    ],
)
def test_other_web_sites_are_refused(client, headers):
    refusal = client.post("/", headers=headers)
    assert (refusal.status_code, list(refusal.json())) == (403, ["error"])


def test_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BattlePyError, match=f"port {port} is in use"):
            host_app(None, "127.0.0.1", port, pytest.fail)


def test_host_that_is_no_address_is_a_clear_error():
    with pytest.raises(BattlePyError, match="no address of this machine"):
        host_app(None, "a..b", 0, pytest.fail)
