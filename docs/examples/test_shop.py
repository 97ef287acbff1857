"""A web page, tested in Chromium through the screen and the keyboard."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def site():
    handler = partial(SimpleHTTPRequestHandler, directory=Path(__file__).parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def shop(operate, site):
    flags = ["--no-first-run", "--force-renderer-accessibility", "--disable-background-networking", "--disable-gpu"]
    if os.geteuid() == 0:
        flags += ["--no-sandbox", "--test-type"]  # Chromium does not start as root otherwise
    operate.launch(shutil.which("chromium") or "chromium-browser", *flags, f"--app={site}/shop.html")
    operate.do("wait for Basket", timeout=60)
    return operate


def test_signing_in_greets_by_name(shop):
    shop.do("type Ada into Name, type {word} into Password and click Sign in", secrets={"word": "open-sesame-42"})
    shop.check('"Welcome, Ada" is visible')


def test_a_wrong_password_is_turned_away(shop):
    shop.do("type {word} into Password and click Sign in", secrets={"word": "a-poor-guess"})
    shop.check("Not recognised is visible")
    shop.check("Welcome is not visible")


def test_the_basket_adds_up(shop):
    shop.do("click Add next to Apples and click Add next to Cheese")
    shop.check('"Total: 11" is visible')


def test_gift_wrap_costs_extra(shop):
    shop.do("check Gift wrap")
    shop.check(r"the screen matches the pattern `Total: 2\b`")
