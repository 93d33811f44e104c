"""How features announce themselves. Most are plain functions of a snapshot, and need no server to be tested."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from inspect import isawaitable
from time import perf_counter
from typing import Any, TypeVar

import msgspec
from pygls.exceptions import JsonRpcInvalidParams

from mdl_ls.errors import MdlError
from mdl_ls.server.protocol import OutOfMemory, refusal
from mdl_ls.server.server import Server

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Any])

_installers: list[Callable[[Server], object]] = []


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except MdlError as error:
        raise refusal(error) from None
    except MemoryError:
        raise refusal(OutOfMemory()) from None


async def _finished(result: Awaitable[T]) -> T:
    with _refusing():
        return await result


def _answering(server: Server, handler: Callable[..., Any]) -> Callable[..., Any]:
    # Never async itself: the handler must get the text that the request was made on, and not a later one.
    def answer(*arguments: Any) -> Any:
        with _refusing():
            result = handler(server, *arguments)
        return _finished(result) if isawaitable(result) else result

    return answer


def server_feature(method: str, options: object = None) -> Callable[[Handler], Handler]:
    """Registers `handler(server, params)`, which may be async. An `MdlError` reaches the user as `RequestFailed`."""

    def register(handler: Handler) -> Handler:
        _installers.append(lambda server: server.feature(method, options)(_answering(server, handler)))
        return handler

    return register


def feature(method: str, options: object = None) -> Callable[[Handler], Handler]:
    """As `server_feature`, for `handler(snapshot, params)`. For a document that is not open, the answer is null."""

    def register(handler: Handler) -> Handler:
        @server_feature(method, options)
        def with_snapshot(server: Server, params: Any) -> Any:
            snapshot = server.snapshot(params.text_document.uri)
            return snapshot and handler(snapshot, params)

        return handler

    return register


def command(name: str, argument: type[T]) -> Callable[[Handler], Handler]:
    """Registers `handler(server, argument)`, where the one argument is a msgspec struct."""

    def register(handler: Handler) -> Handler:
        def with_argument(server: Server, *given: Any) -> Any:
            if len(given) != 1:
                raise JsonRpcInvalidParams(f"{name} takes one argument, an object, and was given {len(given)}")
            try:
                return handler(server, msgspec.convert(given[0], argument))
            except msgspec.ValidationError as error:
                raise JsonRpcInvalidParams(f"{name}: {error}") from None

        _installers.append(lambda server: server.command(name)(_answering(server, with_argument)))
        return handler

    return register


def install(server: Server) -> None:
    for installer in _installers:
        installer(server)


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """The items, letting edits and cancellation through every two milliseconds."""
    resumed = perf_counter()
    for item in items:
        yield item
        if perf_counter() - resumed > 0.002:
            await asyncio.sleep(0)
            resumed = perf_counter()
