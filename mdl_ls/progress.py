"""Lets slow work say how far it is, without knowing who is listening."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
"""Takes the fraction that is done. It stops the work by raising."""


def steps(items: Sequence[T]) -> Iterator[T]:
    tell = listener.get()
    for index, item in enumerate(items):
        if tell:
            tell(index / len(items))
        yield item


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """The steps within fill only this part of the whole."""
    tell = listener.get()
    if tell is None:
        yield
        return
    tell(start)
    token = listener.set(lambda done: tell(start + done * (end - start)))
    try:
        yield
    finally:
        listener.reset(token)
