"""How the functions that look for faults are registered, so that mypy matches their parameters to their inputs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, Self, TypeVar, TypeVarTuple, overload

from msgspec import Struct
from msgspec.structs import replace

from mdl_ls.model import Entity, Model, Note, NoteKind, Query
from mdl_ls.model.views.key_batch import KeyBatch
from mdl_ls.rules.engine.base import Report, Rule
from mdl_ls.schema import Kind

Subject = TypeVar("Subject")
Values = TypeVarTuple("Values")
A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
F = TypeVar("F")


class Scope(Enum):
    FILE = "file"
    BLOCKS = "blocks"
    KEYS = "keys"
    NOTES = "notes"
    SEGMENTS = "segments"
    MODEL = "model"
    SLOW = "slow"


@dataclass(frozen=True, eq=False)
class Check:
    """A function that looks for the faults of one or more rules."""

    scope: Scope
    run: Callable[..., Iterable[Report]]
    needs: tuple[Query[Any], ...]
    subjects: tuple[object, ...] = ()
    skips_damaged: bool = False
    rules: tuple[Rule, ...] = ()
    """If it names any, it reports no others, and does not run while they are off."""


class _Decorator(Struct, Generic[Subject, *Values], frozen=True):
    """Registers `function(subject, *values_of_needs)`."""

    into: list[Check]
    scope: Scope
    subjects: tuple[object, ...] = ()
    skips_damaged: bool = False
    needs: tuple[Query[Any], ...] = ()
    rules: tuple[Rule, ...] = ()

    def __call__(
        self, function: Callable[[Subject, *Values], Iterable[Report]]
    ) -> Callable[[Subject, *Values], Iterable[Report]]:
        self.into.append(Check(self.scope, function, self.needs, self.subjects, self.skips_damaged, self.rules))
        return function

    def only_for(self, *rules: Rule) -> Self:
        """For a costly function: all the rules that it reports. Neither it nor its queries run while they are off."""
        return replace(self, rules=rules)

    @overload
    def needing(self) -> "_Decorator[Subject]": ...
    @overload
    def needing(self, a: Query[A], /) -> "_Decorator[Subject, A]": ...
    @overload
    def needing(self, a: Query[A], b: Query[B], /) -> "_Decorator[Subject, A, B]": ...
    @overload
    def needing(self, a: Query[A], b: Query[B], c: Query[C], /) -> "_Decorator[Subject, A, B, C]": ...
    @overload
    def needing(self, a: Query[A], b: Query[B], c: Query[C], d: Query[D], /) -> "_Decorator[Subject, A, B, C, D]": ...
    @overload
    def needing(
        self, a: Query[A], b: Query[B], c: Query[C], d: Query[D], e: Query[E], /
    ) -> "_Decorator[Subject, A, B, C, D, E]": ...
    @overload
    def needing(
        self, a: Query[A], b: Query[B], c: Query[C], d: Query[D], e: Query[E], f: Query[F], /
    ) -> "_Decorator[Subject, A, B, C, D, E, F]": ...
    def needing(self, *needs: Query[Any]) -> Any:
        """The function gets the value of each of these queries too."""
        return replace(self, needs=needs)


class Registry:
    """Some checks, and the decorators that add to them."""

    def __init__(self) -> None:
        self.checks: list[Check] = []
        self.model = _Decorator[Model](self.checks, Scope.MODEL).needing
        """For `function(model, *values_of_needs)`.

        It must decide from the values, and use the model only to place a report. It runs again when a value changes, or
        a segment in which it reported.
        """
        self.segments = _Decorator[list[Entity]](self.checks, Scope.SEGMENTS).needing
        """As `blocks`, for `function(roots, *values_of_needs)`. It gets broken segments too."""
        self.keys = _Decorator[KeyBatch](self.checks, Scope.KEYS)
        """As `blocks`, for `function(keys)`. All such functions share one reading of the keys."""
        self.file = _Decorator[Model](self.checks, Scope.FILE)
        """For `function(model)`, which runs first on every version. If it reports, nothing else is checked."""

    def blocks(self, *kinds: Kind, even_damaged: bool = False) -> _Decorator[list[Entity]]:
        """For `function(entities, *values_of_needs)`.

        It gets the entities of these kinds that have not been checked with these values, all at once so that it can
        work in bulk. It never gets one whose braces are broken, and one with a line that cannot be read only if it
        asks: what such a block seems to lack may be on that line. What it reports on one must lie in, and follow only
        from, that entity's own top-level block and the values.
        """
        return _Decorator(self.checks, Scope.BLOCKS, kinds, skips_damaged=not even_damaged)

    def slow(self, *rules: Rule) -> _Decorator[Model]:
        """For `function(model, *values_of_needs)`, where that is too slow for every keystroke.

        It runs only if one of these rules is on, and in the server in a thread, which its next `progress.steps` can
        stop. Until it has run again, its reports stay for as long as the top-level blocks that they point at do.
        """
        return _Decorator(self.checks, Scope.SLOW, rules=rules)

    def notes(self, *kinds: NoteKind) -> _Decorator[list[tuple[Entity, Note]]]:
        """As `blocks`, for `function([(entity, note), ...], *values_of_needs)`."""
        return _Decorator(self.checks, Scope.NOTES, kinds)


_STANDARD = Registry()
CHECKS = _STANDARD.checks
checks_blocks = _STANDARD.blocks
checks_file = _STANDARD.file
checks_keys = _STANDARD.keys
checks_model = _STANDARD.model
checks_notes = _STANDARD.notes
checks_segments = _STANDARD.segments
checks_slowly = _STANDARD.slow
