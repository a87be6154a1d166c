import os
import shutil

import pytest
from hypothesis import settings

from tests.support import Folder

# On busy cores, NumPy's threads spin for each other, and training takes thirty times as long.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder, to write agents in and to run commands from."""
    monkeypatch.chdir(tmp_path)
    with Folder(tmp_path) as made:
        yield made


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=[f"--disable-{feature}" for feature in quiet]
        )


@pytest.fixture
def page(browser):
    """A page that fails its test if it logs an error."""
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
    assert not errors


@pytest.fixture
def builds(tmp_path_factory, worker_id, monkeypatch):
    """One cache of built programs for the whole run, in place of the user's own."""
    base = tmp_path_factory.getbasetemp()
    cache = (base if worker_id == "master" else base.parent) / "cache"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
