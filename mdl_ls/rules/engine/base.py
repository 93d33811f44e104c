"""What a rule is, and what it reports."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from inspect import cleandoc
from typing import NamedTuple

from msgspec import Struct

from mdl_ls.edits import AnyEdit, Change, Edit, resolve
from mdl_ls.edits.repeated_lines import with_stale_copies_gone
from mdl_ls.model import Model
from mdl_ls.model.tables.key_table import TrackKeys
from mdl_ls.schema import Space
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
    sweeping: bool = False
    """It does more than its finding asks, as "Compute all extents" does, so it is no rival to the finding's own fix."""

    def changes(self, model: Model) -> list[Change]:
        return with_stale_copies_gone(model, resolve(model.tree, self.edits(model)))


class Together(Struct, frozen=True):
    """The `edits` of a fix that can be made in one go with others like it, which a renumbering needs to be quick.

    It calls `function(model, *shared, items)`. Fixes with the same `function` and `shared` pool their `items`.
    """

    function: Callable[..., Iterable[AnyEdit]]
    items: tuple[Hashable, ...]
    shared: tuple[Hashable, ...] = ()

    def __call__(self, model: Model) -> Iterable[AnyEdit]:
        return self.function(model, *self.shared, self.items)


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


class Mention(NamedTuple):
    """Something that a message or a title calls `texture 3`. The checker adds its name, as it is at the time."""

    space: Space
    number: int

    def __str__(self) -> str:
        return f"{self.space.value} {self.number}"


class DeadKeys(NamedTuple):
    """The keys that a report stands for, where they only add to the size."""

    found: TrackKeys
    fault: str
    """What holds for all that the rule finds, to follow "12 keys"."""


@dataclass(frozen=True, eq=False, slots=True)
class Report:
    rule: "Rule"
    span: Span
    message: str
    """Plain text. What it quotes from the model has been through `excerpt`."""
    severity: Severity
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    dead: DeadKeys | None = None
    mentions: tuple[Mention, ...] = ()

    @property
    def safe_fix(self) -> Fix | None:
        for fix in self.fixes:
            if fix.safe:
                return fix
        return None

    @property
    def own_fixes(self) -> list[Fix]:
        return [fix for fix in self.fixes if not fix.sweeping]

    @property
    def only_fix(self) -> Fix | None:
        """The fix that leaves the user nothing to choose, be it safe or not."""
        own = self.own_fixes
        return own[0] if len(own) == 1 else self.safe_fix


RULES: dict[str, "Rule"] = {}


class Rule(Struct, frozen=True, eq=False, dict=True):
    code: str
    severity: Severity
    text: str
    """Markdown: a line that names the fault, then what goes wrong because of it."""
    unnecessary: bool = False
    """Editors fade what it marks."""
    by_default: bool = True

    def __post_init__(self) -> None:
        RULES[self.code] = self

    @cached_property
    def summary(self) -> str:
        return cleandoc(self.text).partition("\n\n")[0].replace("\n", " ")

    @property
    def explanation(self) -> str:
        return cleandoc(self.text).partition("\n\n")[2]

    def at(
        self,
        span: Span,
        message: str,
        *extras: Fix | Related | Mention | None,
        severity: Severity | None = None,
        dead: DeadKeys | None = None,
    ) -> Report:
        related, fixes, mentions = [], [], []
        for extra in extras:
            if isinstance(extra, Fix):
                fixes.append(extra)
            elif isinstance(extra, Related):
                related.append(extra)
            elif extra:
                mentions.append(extra)
        return Report(self, span, message, severity or self.severity, (*related,), (*fixes,), dead, (*mentions,))
