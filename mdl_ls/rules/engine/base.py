"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import cleandoc
from typing import NamedTuple

from mdl_ls.edits import AnyEdit, Edit
from mdl_ls.model import Model
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span


class Fix(NamedTuple):
    title: str
    edits: Callable[[Model], Iterable[AnyEdit]]
    """Called only when the fix is chosen, with the model as it is then. It may refuse with `MdlError`.

    A fix that adds or deletes a block wraps an operation, as `AddSequence("Death").changes` does.
    """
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
