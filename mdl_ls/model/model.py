"""One version of a model. It shares the entities and answers of the one before wherever an edit left them true."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, compress, count
from operator import attrgetter, is_not
from typing import Any, TypeVar

from mdl_ls.model.entities import Entity, read_segment
from mdl_ls.model.queries import Answer, Given, Query
from mdl_ls.schema import FILE, Kind
from mdl_ls.syntax import Segment, Tree, parse

T = TypeVar("T")


class _Blocks(dict[tuple[Kind, ...], list[Entity]]):
    """The top-level blocks of some segments, by any choice of kinds."""

    def __init__(self, roots: list[Entity]) -> None:
        self[FILE,] = roots

    def __missing__(self, kinds: tuple[Kind, ...]) -> list[Entity]:
        if not kinds:
            found = list(chain.from_iterable(map(attrgetter("children"), self[FILE,])))
            by_kind: dict[tuple[Kind, ...], list[Entity]] = {}
            for block in found:
                by_kind.setdefault((block.kind,), []).append(block)
            self.update(by_kind)
        elif len(kinds) == 1:
            found = self.get(kinds, []) if self[()] else []  # The list of all files each block under its own kind.
        else:
            wanted = frozenset(kinds)
            found = [block for block in self[()] if block.kind in wanted]
        self[kinds] = found
        return found


def _shared_length(first: Iterable[Segment], second: Iterable[Segment], most: int) -> int:
    return min(next(compress(count(), map(is_not, first, second)), most), most)


class Model:
    def __init__(self, tree: Tree, previous: "Model | None" = None, given: Mapping[Given[Any], Any] = {}) -> None:
        self.tree = tree
        self.given = given
        old_roots = self.previous_roots = previous.roots if previous else []
        old, new = previous.tree.segments if previous else [], tree.segments
        front = _shared_length(old, new, min(len(old), len(new)))
        back = _shared_length(reversed(old), reversed(new), min(len(old), len(new)) - front)
        self.removed = old_roots[front : len(old) - back]
        kept = {root.segment: root for root in self.removed}
        self.added = [kept.get(segment) or read_segment(segment) for segment in new[front : len(new) - back]]
        """What stands in place of `removed`, since the previous version."""
        self.roots: list[Entity] = [*old_roots[:front], *self.added, *old_roots[len(old) - back :]]
        """One entity of the kind `FILE` for each segment."""
        self._before: dict[Query[Any], Answer] = previous._answers if previous else {}
        self._answers: dict[Query[Any], Answer] = {}
        self.blocks_of, self._removed, self._added = map(_Blocks, (self.roots, self.removed, self.added))
        self.memo: dict[object, Any] = {}
        """For results that hold entities, and so last for this version only."""

    @classmethod
    def of(cls, data: bytes) -> "Model":
        return cls(parse(data))

    def __getitem__(self, query: Query[T]) -> T:
        value: T = (self._answers.get(query) or self._answer(query))[0]
        return value

    def values_of(self, queries: Iterable[Query[Any]]) -> list[Any]:
        return [(self._answers.get(query) or self._answer(query))[0] for query in queries]

    def _answer(self, query: Query[Any]) -> Answer:
        answer = self._answers[query] = query.answer(self, self._before.get(query))
        return answer

    def give(self, given: Given[T], value: T) -> None:
        """For a value that can be found only once the text is read. Nothing may have asked for it yet."""
        self.given = {**self.given, given: value}

    def blocks(self, *kinds: Kind) -> list[Entity]:
        """The top-level blocks of these kinds, in the order of the text. With no kinds, all of them."""
        return self.blocks_of[kinds]

    def replaced(self, kinds: tuple[Kind, ...]) -> tuple[list[Entity], list[Entity]]:
        """The top-level blocks of these kinds that went since the previous version, and those that came."""
        return self._removed[kinds], self._added[kinds]

    def first(self, kind: Kind) -> Entity | None:
        return next(iter(self.blocks_of[kind,]), None)

    @cached_property
    def entities(self) -> dict[Kind, list[Entity]]:
        """All entities at any depth, leaving out the segments whose nesting is a guess."""
        groups: dict[Kind, list[Entity]] = {}
        for entity in chain.from_iterable(root.walk() for root in self.roots if not root.broken):
            groups.setdefault(entity.kind, []).append(entity)
        return groups
