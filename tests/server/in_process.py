"""A server in the test's own process, spoken to in plain JSON, so that a test sees exactly what is sent."""

import asyncio
import json

from mdl_ls.server import features, registry  # noqa: F401
from mdl_ls.server.server import Server
from tests.lsp import URI
from tests.markup import unmarked

DOCUMENT = {"uri": URI}


class Editor:
    def __init__(self, capabilities=None):
        self.server, self.received, self._count, self._arrived = Server(), [], 0, asyncio.Event()
        self.document = DOCUMENT
        registry.install(self.server)
        self.server.protocol.set_writer(self)
        self.send(id=0, method="initialize", params={"capabilities": capabilities or {}})
        self.offered = self.received.pop()["result"]["capabilities"]

    def write(self, data):
        self.received.append(json.loads(data.partition(b"\r\n\r\n")[2]))
        self._arrived.set()

    def send(self, **message):
        protocol = self.server.protocol
        protocol.handle_message(protocol.structure_message({"jsonrpc": "2.0", **message}))

    async def take(self, key, value):
        """The first message from the server with this `id` or `method`, once there is one."""
        while not (found := [message for message in self.received if message.get(key) == value]):
            self._arrived.clear()
            await asyncio.wait_for(self._arrived.wait(), 60)
        self.received.remove(found[0])
        return found[0]

    def request(self, method, **params):
        """Sends it at once. The whole response can be awaited later."""
        self._count += 1
        self.send(id=self._count, method=method, params=params)
        return self.take("id", self._count)

    async def ask(self, feature, **params):
        """The result of a request about the open document, with the cursor at its mark."""
        cursor = {"position": self.cursor, "range": {"start": self.cursor, "end": self.cursor}}
        return (await self.request(f"textDocument/{feature}", textDocument=self.document, **cursor, **params))["result"]

    async def open(self, text, uri=URI):
        """The diagnostics."""
        self.data, marks = unmarked(text)
        before = self.data[: marks[0][0] if marks else 0].split(b"\n")
        self.cursor = {"line": len(before) - 1, "character": len(before[-1])}
        self.document = {"uri": uri}
        item = {**self.document, "languageId": "wc3mdl", "version": 1, "text": self.data.decode()}
        self.send(method="textDocument/didOpen", params={"textDocument": item})
        return await self.diagnostics()

    async def diagnostics(self):
        return (await self.take("method", "textDocument/publishDiagnostics"))["params"]["diagnostics"]
