"""The least that an editor does, so that a timing is of the server and its pipes."""

import subprocess
from pathlib import Path
from time import perf_counter

import orjson
from lsprotocol.converters import get_converter

from mdl_ls.syntax.lines import Lines, Unit
from tests.lsp import CAPABILITIES, SERVER, URI

DOCUMENT = {"uri": URI}


class Session:
    """A server with one document open."""

    def __init__(self, data, uri=URI, capabilities=CAPABILITIES):
        self.document = {"uri": uri}
        self.data, self._lines, self._count = data, Lines.of(data, Unit.UTF16), 0
        self._process = subprocess.Popen(SERVER.server_command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.request("initialize", capabilities=get_converter().unstructure(capabilities))
        item = {**self.document, "languageId": "wc3mdl", "version": 0, "text": data.decode()}
        self.open_seconds = self._until_published("textDocument/didOpen", textDocument=item)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def send(self, method, params, **more):
        self._write(method=method, params=params, **more)

    def _write(self, **message):
        body = orjson.dumps({"jsonrpc": "2.0", **message})
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self, is_wanted):
        while True:
            length = int(self._process.stdout.readline().split()[1])
            while self._process.stdout.readline().strip():
                pass
            if is_wanted(message := orjson.loads(self._process.stdout.read(length))):
                return message
            if message.get("method") == "workspace/applyEdit":  # The text stays as it is, for the next request.
                self._write(id=message["id"], result={"applied": True})

    def request(self, method, **params):
        """The seconds taken, and the result."""
        self._count += 1
        start = perf_counter()
        self.send(method, params, id=self._count)
        answer = self._receive(lambda message: message.get("id") == self._count and "method" not in message)
        assert "error" not in answer, (method, answer["error"])
        return perf_counter() - start, answer["result"]

    def command(self, command, **argument):
        return self.request("workspace/executeCommand", command=command, arguments=[argument])

    def until_idle(self, method, **params):
        """The seconds from a notification to the answer to a request that needs the document checked."""
        start = perf_counter()
        self.send(method, params)
        self.request("textDocument/prepareRename", textDocument=self.document, position=self.position(0))
        return perf_counter() - start

    def _until_published(self, method, **params):
        start = perf_counter()
        self.send(method, params)
        self._receive(lambda message: message.get("method") == "textDocument/publishDiagnostics")
        return perf_counter() - start

    def position(self, offset, columns_after=0):
        line, column = self._lines.position(offset)
        return {"line": line, "character": column + columns_after}

    def replace(self, offset, length, text):
        """The seconds to diagnostics. All before the offset must be as it was when the document was opened."""
        self._count += 1
        change = {"range": {"start": self.position(offset), "end": self.position(offset, length)}, "text": text}
        document = {**self.document, "version": self._count}
        return self._until_published("textDocument/didChange", textDocument=document, contentChanges=[change])

    def type_and_undo(self, offset, character):
        """The seconds to diagnostics for each of the two keystrokes."""
        return [self.replace(offset, 0, character), self.replace(offset, 1, "")]

    def megabytes(self, field):
        """`VmRSS` or its peak `VmHWM`, on Linux."""
        return int(Path(f"/proc/{self._process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6
