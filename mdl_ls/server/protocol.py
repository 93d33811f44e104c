"""pygls' protocol, without its documents and with the answers that it leaves out."""

import asyncio
from functools import partial
from inspect import isawaitable
from typing import Any, NamedTuple

import orjson
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from mdl_ls.errors import MdlError


class Json(NamedTuple):
    """A result that is already plain JSON. Protocol objects cost ten times as much to build and send."""

    value: Any


def refusal(error: MdlError) -> JsonRpcException:
    """The answer to a request that cannot be done: a message for the user, and a code for the client."""
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value, {"code": error.code})


class OutOfMemory(MdlError):
    code = "out-of-memory"

    def __init__(self) -> None:
        super().__init__("there is not enough memory for this")


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        # These would fill pygls' own store of documents before a feature of the same name is called.
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
            del self.fm.builtin_features[method]

    def send_json(self, **message: Any) -> None:
        if self.writer:
            body = orjson.dumps({"jsonrpc": self.VERSION, **message})
            self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def _send_response(self, msg_id: Any, result: Any = None, error: types.ResponseError | None = None) -> None:
        if isawaitable(result):  # Under the request's own id, so that cancelling it stops the work.
            task = self._request_futures[msg_id] = asyncio.ensure_future(result)  # type: ignore[assignment]
            task.add_done_callback(partial(self._send_handler_result, msg_id=msg_id))
        elif isinstance(result, Json):
            self._result_types.pop(msg_id, None)
            try:
                self.send_json(id=msg_id, result=result.value)
            except MemoryError:
                raise refusal(OutOfMemory()) from None
        else:
            super()._send_response(msg_id, result, error)

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:  # pygls would leave the client waiting for good.
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise

    def _out_of_turn(self, method: str) -> JsonRpcException | None:
        if method == types.EXIT:
            return None
        if self._shutdown:
            return JsonRpcInvalidRequest("the server has shut down")
        if self._workspace is None and method != types.INITIALIZE:
            return JsonRpcException("the server is not initialized", types.ErrorCodes.ServerNotInitialized.value)
        if self._workspace is not None and method == types.INITIALIZE:
            return JsonRpcInvalidRequest("the server is already initialized")
        return None

    def handle_message(self, message: Any) -> None:
        error = self._out_of_turn(message.method) if hasattr(message, "method") else None
        if error is None:
            super().handle_message(message)
        elif hasattr(message, "id"):  # A notification is dropped.
            self._send_response(message.id, error=error.to_response_error())

    @property
    def has_shut_down(self) -> bool:
        return self._shutdown
