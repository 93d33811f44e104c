"""What a rule is, what it reports, and how the functions that look for faults are registered."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from inspect import cleandoc
from typing import Any, NamedTuple, TypeVar

from mdl_ls.edits import Edit
from mdl_ls.model import Model, NoteKind, Query
from mdl_ls.schema import Kind
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span


class Fix(NamedTuple):
    title: str
    edits: Callable[[Model], Iterable[Edit]]
    """Called only when the fix is chosen, with the model as it is then. It may refuse with `MdlError`."""
    safe: bool = False
    """It keeps the model's meaning, so it may be applied without asking."""
    exclusive: bool = False
    """It can clash with another fix without overlapping it, as renumbering does, so it is applied by itself."""


def replacing(title: str, span: Span, text: bytes | str | int, safe: bool = False) -> Fix:
    """The fix that writes `text` over `span`."""
    new = text if isinstance(text, bytes) else str(text).encode()
    return Fix(title, lambda _: [Edit(span, new)], safe)


class Related(NamedTuple):
    """The other end of a fault."""

    message: str
    where: Span | Callable[[Model], Span | None]
    """A place in another segment must be looked up when shown, since the report outlives edits there."""

    def span(self, model: Model) -> Span | None:
        return self.where if isinstance(self.where, Span) else self.where(model)


@dataclass(frozen=True, eq=False, slots=True)
class Report:
    rule: "Rule"
    span: Span
    message: str
    """Plain text. What it quotes from the model has been through `excerpt`."""
    severity: Severity
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()


RULES: dict[str, "Rule"] = {}


@dataclass(frozen=True, eq=False)
class Rule:
    code: str
    severity: Severity
    text: str
    """Markdown: a line that names the fault, then what goes wrong because of it."""
    unnecessary: bool = False
    """Editors fade what it marks."""
    by_default: bool = True

    def __post_init__(self) -> None:
        RULES[self.code] = self

    @property
    def summary(self) -> str:
        return cleandoc(self.text).partition("\n\n")[0].replace("\n", " ")

    @property
    def explanation(self) -> str:
        return cleandoc(self.text).partition("\n\n")[2]

    def at(self, span: Span, message: str, *extras: Fix | Related | None, severity: Severity | None = None) -> Report:
        related = tuple([extra for extra in extras if isinstance(extra, Related)])
        fixes = tuple([extra for extra in extras if isinstance(extra, Fix)])
        return Report(self, span, message, severity or self.severity, related, fixes)


class Scope(Enum):
    BLOCKS = "blocks"
    NOTES = "notes"
    SEGMENTS = "segments"
    MODEL = "model"


@dataclass(frozen=True, eq=False)
class Check:
    """A function that looks for the faults of one or more rules."""

    scope: Scope
    run: Callable[..., Iterable[Report]]
    needs: tuple[Query[Any], ...]
    subjects: tuple[object, ...] = field(default=())


CHECKS: list[Check] = []

Function = TypeVar("Function", bound=Callable[..., Iterable[Report]])


def _registering(
    scope: Scope, needs: Iterable[Query[Any]], subjects: tuple[object, ...] = ()
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        CHECKS.append(Check(scope, function, tuple(needs), subjects))
        return function

    return register


def checks_blocks(*kinds: Kind, needs: Iterable[Query[Any]] = ()) -> Callable[[Function], Function]:
    """Registers `function(entities, *values_of_needs)`.

    It gets the entities of these kinds that have not been checked with these values, all at once so that it can work
    in bulk, and never one whose braces are broken. What it reports on one must lie in, and follow only from, that
    entity's own top-level block and the values.
    """
    return _registering(Scope.BLOCKS, needs, kinds)


def checks_notes(*kinds: NoteKind, needs: Iterable[Query[Any]] = ()) -> Callable[[Function], Function]:
    """As `checks_blocks`, for `function([(entity, note), ...], *values_of_needs)`."""
    return _registering(Scope.NOTES, needs, kinds)


def checks_segments(*needs: Query[Any]) -> Callable[[Function], Function]:
    """As `checks_blocks`, for `function(roots, *values_of_needs)`. It gets broken segments too."""
    return _registering(Scope.SEGMENTS, needs)


def checks_model(*needs: Query[Any]) -> Callable[[Function], Function]:
    """Registers `function(model, *values_of_needs)`.

    It must decide from the values, and use the model only to place a report. It runs again when a value changes, or a
    segment in which it reported.
    """
    return _registering(Scope.MODEL, needs)
