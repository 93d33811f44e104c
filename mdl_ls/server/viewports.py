"""The lines that the user can see, which the protocol has no way to say. Our clients tell it with a command."""

from typing import NamedTuple

_MARGIN = 60
"""Lines on each side that are made ready as well, so that slow scrolling never shows one that is not."""


class Viewport(NamedTuple):
    """Lines count from 0, and the last is included."""

    first: int
    last: int

    def widened(self, margin: int = _MARGIN) -> "Viewport":
        return Viewport(max(self.first - margin, 0), self.last + margin)

    def serves(self, now: "Viewport") -> bool:
        """Whether what was made ready for this one still leaves some margin."""
        ready = self.widened(_MARGIN // 2)
        return ready.first <= now.first and now.last <= ready.last


def joined(viewports: list[Viewport]) -> list[Viewport]:
    """The same lines, each once. Two windows may show the same."""
    result: list[Viewport] = []
    for viewport in sorted(viewports):
        if result and viewport.first <= result[-1].last:
            result[-1] = Viewport(result[-1].first, max(result[-1].last, viewport.last))
        else:
            result.append(viewport)
    return result
