"""Stand-ins for the page."""

import json
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import msgspec

from mdl_ls.api.formats import named_format
from mdl_ls.api.settings import DEFAULTS
from mdl_ls.hosting.channel import Channel, Request
from mdl_ls.hosting.on_disk import follow

WITH_STAND_INS = """
import pathlib, signal, sys, webbrowser
from mdl_ls import cli
from mdl_ls.hosting import page
page.FOLDER = pathlib.Path(sys.argv[1])
webbrowser.open = lambda address: print("opened", address, flush=True)
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
cli.main(sys.argv[2:])
"""


@contextmanager
def previewing(page_folder, *arguments):
    command = [sys.executable, "-c", WITH_STAND_INS, page_folder, "preview", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().removesuffix("\n")
        finally:
            process.kill()


def fetch(address, name="", body=None, headers=None, path=None):
    """The response, with its body as `data`. It goes to the address's own port, whatever the headers say."""
    url = urlsplit(address)
    connection = HTTPConnection(url.hostname, url.port, timeout=60)
    try:
        connection.request("GET" if body is None else "POST", path or url.path + name, body, headers or {})
        response = connection.getresponse()
        response.data = response.read()
        return response
    finally:
        connection.close()


def by_type(reply):
    return {message["type"]: message for message in reply["messages"]}


class BrowserPage:
    def __init__(self, address):
        self.address = address

    def ask(self, **request):
        return json.loads(fetch(self.address, "ask", json.dumps({"page": "test", **request})).data)

    def until(self, kind, holds=lambda _: True):
        """The next such message."""
        while (reply := self.ask(type="news"))["messages"]:
            if (message := by_type(reply).get(kind)) and holds(message):
                return message
        raise AssertionError(reply)


class PageOfFile:
    """Without a server between."""

    def __init__(self, path):
        self.clicked = []
        self.channel = Channel(follow(path, named_format(path), DEFAULTS, self.clicked.append))

    async def ask(self, page="test", **request):
        return json.loads(await self.channel.answer(msgspec.convert({"page": page, **request}, Request)))

    async def news(self, page="test"):
        return by_type(await self.ask(page, type="news"))
