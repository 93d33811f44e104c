"""Findings as users get them: with lines and columns, and nothing of the tree."""

import re
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from mdl_ls.severity import Severity

if TYPE_CHECKING:
    from mdl_ls.rules import Report

_OPTIONAL = ("offset", "block", "wastedBytes")


class Excerpt(NamedTuple):
    """Part of a source line, cut in three around the fault."""

    before: str
    marked: str
    after: str


class Pointer(NamedTuple):
    message: str
    line: int


class Remedy(Enum):
    SAFE = auto()
    UNSAFE = auto()
    """There is one fix, which may change what the model shows or holds."""
    CHOICE = auto()
    NONE = auto()

    @classmethod
    def of(cls, report: "Report") -> "Remedy":
        if fix := report.only_fix:
            return cls.SAFE if fix.safe else cls.UNSAFE
        return cls.CHOICE if report.own_fixes else cls.NONE


@cache
def _nouns() -> dict[str, str]:
    """What messages call the blocks that are numbered: an `Anim` is a sequence."""
    from mdl_ls.schema import KINDS  # A placement file has no blocks, and need not wait for it.

    return {member.name: member.defines.value for kind in KINDS for member in kind.members if member.defines}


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
    within: str | None = field(default=None, repr=False, compare=False)
    """The same for a text file, where the excerpt may be a bare key or row."""
    wastedBytes: int | None = None
    """What the keys that this finding stands for take in an MDX."""
    remedy: Remedy = field(default=Remedy.NONE, repr=False, compare=False)
    excerpt: Excerpt | None = field(default=None, repr=False, compare=False)
    related: tuple[Pointer, ...] = field(default=(), repr=False, compare=False)
    advice: str | None = field(default=None, repr=False, compare=False)

    @property
    def unnamed_block(self) -> str | None:
        """The block at fault, unless the message names it."""
        if (block := self.block or self.within) is None:
            return None
        keyword, _, label = block.partition(" ")
        names = [block, f"{_nouns()[keyword]} {label}"] if label and keyword in _nouns() else [block]
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)"
        return None if re.search(pattern, self.message, re.IGNORECASE) else block

    def as_json(self) -> dict[str, Any]:
        record = {member.name: getattr(self, member.name) for member in fields(self) if member.repr}
        return {name: value for name, value in record.items() if name not in _OPTIONAL or value is not None}
