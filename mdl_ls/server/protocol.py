"""pygls' protocol, with our own documents and the answers that it leaves out."""

import asyncio
from functools import partial
from inspect import isawaitable
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol, lsp_method

from mdl_ls.errors import MdlError

if TYPE_CHECKING:
    from mdl_ls.server.server import Server


class Json(NamedTuple):
    """A result that is already plain JSON. Protocol objects cost ten times as much to build and send."""

    value: Any


def refusal(error: MdlError) -> JsonRpcException:
    """The answer to a request that cannot be done: a message for the user, and a code for the client."""
    return JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value, {"code": error.code})


class Protocol(LanguageServerProtocol):
    _server: "Server"

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._server.open(params.text_document)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._server.change(params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._server.close(params.text_document.uri)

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
            self.send_json(id=msg_id, result=result.value)
        else:
            super()._send_response(msg_id, result, error)

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:  # pygls would leave the client waiting for good.
                self._send_response(data["id"], error=JsonRpcInvalidParams().to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            self._send_response(message.id, error=JsonRpcInvalidRequest("the server has shut down").to_response_error())
        else:
            super().handle_message(message)

    @property
    def has_shut_down(self) -> bool:
        return self._shutdown
