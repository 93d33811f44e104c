"""Values worked out from a model, whose answers carry over to its next version."""

from collections.abc import Callable
from operator import is_
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from mdl_ls.model.entities import Entity
from mdl_ls.schema import Kind

if TYPE_CHECKING:
    from mdl_ls.model.model import Model

T = TypeVar("T")
A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
F = TypeVar("F")
G = TypeVar("G")


class Query(Generic[T]):
    """A value worked out from a model, as `model[query]`.

    It holds no entity, span or array, and compares with `==`. While it stays equal from one version to the next it is
    the very same object, which is how everything that depends on it knows that there is nothing to do.
    """

    def answer(self, model: "Model", before: "Answer | None") -> "Answer":
        raise NotImplementedError


Answer = tuple[Any, list[Any]]
"""A value, and the values or blocks that it was derived from."""


class Fact(Query[tuple[T, ...]]):
    """One value for each top-level block of some kinds, in the order of `model.blocks(*kinds)`."""

    def __init__(self, kinds: tuple[Kind, ...], compute: Callable[[Entity], T]) -> None:
        self.kinds = kinds
        self._compute = compute

    def of(self, entity: Entity) -> T:
        if self not in entity.memo:
            entity.memo[self] = self._compute(entity)
        value: T = entity.memo[self]
        return value

    def answer(self, model: "Model", before: Answer | None) -> Answer:
        if before:
            removed, added = model.replaced(self.kinds)
            if not (removed or added):
                return before
            for value, block in zip(*before, strict=False):
                block.memo[self] = value
            if list(map(self.of, removed)) == list(map(self.of, added)):
                return before[0], []
        blocks, values = model.blocks_of[self.kinds], []
        # Most models have one version, so the first keeps its values out of the entities until there is an edit.
        compute, unstored = (self.of, []) if model.previous_roots else (self._compute, blocks)
        for block in blocks:
            values.append(block.memo[self] if self in block.memo else compute(block))
        return tuple(values), unstored


class Derived(Query[T]):
    def __init__(self, inputs: tuple[Query[Any], ...], compute: Callable[..., T]) -> None:
        self._inputs = inputs
        self._compute = compute

    def answer(self, model: "Model", before: Answer | None) -> Answer:
        inputs = model.values_of(self._inputs)
        if before and all(map(is_, inputs, before[1])):
            return before
        value = self._compute(*inputs)
        return (before[0] if before and before[0] == value else value), inputs


class OnlyIf(Query[T | None]):
    """A costly query that is seldom needed. It is None, and not worked out, while the condition is false."""

    def __init__(self, condition: Query[Any], query: Query[T]) -> None:
        self._condition = condition
        self._query = query

    def answer(self, model: "Model", before: Answer | None) -> Answer:
        return (model[self._query] if model[self._condition] else None), []


class Given(Query[T]):
    """A value that comes from outside the text, by way of `Model(given=...)`."""

    def __init__(self, default: T) -> None:
        self._default = default

    def answer(self, model: "Model", before: Answer | None) -> Answer:
        value = model.given.get(self, self._default)
        return before if before and before[0] == value else (value, [])


def fact(*kinds: Kind) -> Callable[[Callable[[Entity], T]], Fact[T]]:
    """Makes a query of a function of one top-level block, broken or not. With the kind `FILE`, of one segment."""
    return lambda compute: Fact(kinds, compute)


@overload
def derived(a: Query[A], /) -> Callable[[Callable[[A], T]], Query[T]]: ...
@overload
def derived(a: Query[A], b: Query[B], /) -> Callable[[Callable[[A, B], T]], Query[T]]: ...
@overload
def derived(a: Query[A], b: Query[B], c: Query[C], /) -> Callable[[Callable[[A, B, C], T]], Query[T]]: ...
@overload
def derived(
    a: Query[A], b: Query[B], c: Query[C], d: Query[D], /
) -> Callable[[Callable[[A, B, C, D], T]], Query[T]]: ...
@overload
def derived(
    a: Query[A], b: Query[B], c: Query[C], d: Query[D], e: Query[E], /
) -> Callable[[Callable[[A, B, C, D, E], T]], Query[T]]: ...
@overload
def derived(
    a: Query[A], b: Query[B], c: Query[C], d: Query[D], e: Query[E], f: Query[F], /
) -> Callable[[Callable[[A, B, C, D, E, F], T]], Query[T]]: ...
@overload
def derived(
    a: Query[A], b: Query[B], c: Query[C], d: Query[D], e: Query[E], f: Query[F], g: Query[G], /
) -> Callable[[Callable[[A, B, C, D, E, F, G], T]], Query[T]]: ...
def derived(*inputs: Query[Any]) -> Callable[[Callable[..., T]], Query[T]]:
    """Makes a query of a function of other queries' values."""
    return lambda compute: Derived(inputs, compute)
