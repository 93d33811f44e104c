"""Findings as users get them: with lines and columns, and nothing of the tree."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from mdl_ls.severity import Severity


class Excerpt(NamedTuple):
    """Part of a source line, cut in three around the fault."""

    before: str
    marked: str
    after: str


class Pointer(NamedTuple):
    message: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Lines and columns count from 1, columns in code points, and the end is exclusive."""

    path: str | None = None
    code: str
    severity: Severity
    message: str
    line: int | None = None
    column: int | None = None
    endLine: int | None = None
    endColumn: int | None = None
    fixable: bool = False
    """Whether there is a safe fix."""
    offset: int | None = None
    """The byte at fault in a binary file, which has no lines."""
    block: str | None = None
    """The block at fault in an MDX, whose lines are those of its text view."""
    excerpt: Excerpt | None = field(default=None, repr=False, compare=False)
    related: tuple[Pointer, ...] = field(default=(), repr=False, compare=False)
    advice: str | None = field(default=None, repr=False, compare=False)

    def as_json(self) -> dict[str, Any]:
        record = {member.name: getattr(self, member.name) for member in fields(self) if member.repr}
        return {name: value for name, value in record.items() if name not in ("offset", "block") or value is not None}
