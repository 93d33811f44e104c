"""Lets slow work say how far it is, without knowing who is listening."""

from collections.abc import Callable, Iterator, Sequence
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
