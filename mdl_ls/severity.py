"""How bad a finding is."""

from enum import StrEnum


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
