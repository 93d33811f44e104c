"""Serves one preview to a browser on this machine, and to nobody else."""

import asyncio
import logging
import secrets
import sys
import threading
from concurrent.futures import CancelledError
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

import msgspec

from mdl_ls.hosting.channel import Channel, Request
from mdl_ls.hosting.page import Resource, read_page

log = logging.getLogger(__name__)

_LONGEST_REQUEST = 4096
_HEADERS = {
    # `index.html` has the same policy, for VS Code. A page cannot state `frame-ancestors` itself.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The address holds the token.
    "X-Content-Type-Options": "nosniff",
}


class BrowserServer(ThreadingTCPServer):
    """It starts at once. Not an `HTTPServer`, which asks DNS for its own name, and lets others share its port."""

    daemon_threads = True
    block_on_close = False

    def __init__(self, channel: Channel[Any]) -> None:
        self.page = read_page()
        super().__init__(("127.0.0.1", 0), _Handler)
        port = self.server_address[1]
        self.token = secrets.token_urlsafe(24)
        self.hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self.address = f"http://{self.hosts[0]}/{self.token}/"
        self._channel, self._loop = channel, asyncio.get_running_loop()
        self.running = asyncio.create_task(asyncio.Event().wait())
        """Cancelling it stops the server, as the end of the loop does."""
        self.running.add_done_callback(self._stop)
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        with self:
            self.serve_forever()

    def _stop(self, _running: object) -> None:
        threading.Thread(target=self.shutdown, daemon=True).start()  # It waits for up to half a second.

    def answer(self, request: Request) -> bytes:
        return asyncio.run_coroutine_threadsafe(self._channel.answer(request), self._loop).result()

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), OSError | CancelledError) and not self.running.done():  # Or one side left.
            log.exception("the preview could not answer")


class _Handler(BaseHTTPRequestHandler):
    server: BrowserServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        if (name := self._admitted_name()) is None:
            return
        if name in self.server.page:
            self._send(HTTPStatus.OK, self.server.page[name])
        else:
            self._refuse(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if (name := self._admitted_name()) is None:
            return
        if name != "ask":
            self._refuse(HTTPStatus.NOT_FOUND)
        elif request := self._read_request():
            self._send(HTTPStatus.OK, Resource("application/json", self.server.answer(request)))
        else:
            self._refuse(HTTPStatus.BAD_REQUEST)

    def _admitted_name(self) -> str | None:
        """What follows the token. Another site has its own `Origin`, or its own `Host` if its name leads here."""
        host = self.headers.get("Host")
        is_ours = host in self.server.hosts and self.headers.get("Origin") in (None, f"http://{host}")
        prefix = f"/{self.server.token}/"
        has_token = secrets.compare_digest(self.path[: len(prefix)].encode(), prefix.encode())
        if is_ours and has_token and not self.server.running.done():  # A connection may outlast the port.
            return self.path[len(prefix) :].partition("?")[0]
        self._refuse(HTTPStatus.FORBIDDEN)
        return None

    def _read_request(self) -> Request | None:
        try:
            length = int(self.headers.get("Content-Length", ""))
            if 0 < length <= _LONGEST_REQUEST:
                request: Request = msgspec.json.decode(self.rfile.read(length), type=Request)
                return request
        except (ValueError, RecursionError):
            pass
        return None

    def _refuse(self, status: HTTPStatus) -> None:
        self.close_connection = True  # A body may be left unread.
        self._send(status, Resource("text/plain", status.phrase.encode()))

    def _send(self, status: HTTPStatus, resource: Resource) -> None:
        self.send_response_only(status)
        described = {"Content-Type": f"{resource.media_type}; charset=utf-8", "Content-Length": len(resource.data)}
        for name, value in (_HEADERS | described).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(resource.data)

    def log_message(self, format: str, *args: object) -> None:
        """Each line would hold the token."""
