"""Keeps an answer with the thing that it is about, for as long as that lasts."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar, TypeVarTuple


class _HasMemo(Protocol):
    memo: dict[object, Any]


Holder = TypeVar("Holder", bound=_HasMemo)
Rest = TypeVarTuple("Rest")
T = TypeVar("T")


def remembered(compute: Callable[[Holder, *Rest], T]) -> Callable[[Holder, *Rest], T]:
    """For a function of a model, an entity or a run of rows, and of any further values that can be hashed.

    The answer must not hold its holder: in such a cycle, neither would be freed when an edit replaces it.
    """

    @wraps(compute)
    def recall(holder: Holder, *rest: *Rest) -> T:
        key: Hashable = (compute, rest) if rest else compute
        memo = holder.memo
        if key not in memo:
            memo[key] = compute(holder, *rest) if rest else compute(holder)  # type: ignore[call-arg]
        answer: T = memo[key]
        return answer

    return recall
