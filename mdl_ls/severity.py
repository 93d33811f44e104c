"""How bad a finding is, and how bad it must be to count."""

from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"

    @property
    def rank(self) -> int:
        """1 for the worst, as the protocol numbers them."""
        return _RANKS[self]

    def reaches(self, lowest: "Severity") -> bool:
        """Whether it is that bad, or worse."""
        return self.rank <= lowest.rank


_RANKS = {severity: rank for rank, severity in enumerate(Severity, start=1)}


class Threshold(NamedTuple):
    least: Severity
    named: frozenset[str] = frozenset()
    """Codes that pass at any severity."""

    def passes(self, code: str, severity: Severity) -> bool:
        return severity.reaches(self.least) or code in self.named
