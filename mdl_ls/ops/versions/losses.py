"""What a change of version cannot keep."""

from collections import Counter

from mdl_ls.wording import counted


class Losses:
    def __init__(self) -> None:
        self._counts = Counter[tuple[str, str]]()

    def add(self, what: str, noun: str, count: int = 1) -> None:
        """`what` has `{}` where the count and the noun go."""
        self._counts[what, noun] += count

    @property
    def lines(self) -> list[str]:
        return [what.format(counted(count, noun)) for (what, noun), count in self._counts.items() if count]
