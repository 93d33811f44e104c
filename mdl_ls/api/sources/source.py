"""What any place that holds files can do."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, Protocol

from mdl_ls.game_paths import GamePath


class Member(NamedTuple):
    name: str
    """From the map's root, in its own case, with backslashes."""
    size: int


class Source(Protocol):
    """Files, by the paths that the game would use. No path leads outside the source."""

    root: Path

    def names(self, folder: GamePath) -> Collection[str]:
        """What is known to be directly in one folder, case-folded. An archive may hold more than it lists."""

    def has(self, path: GamePath) -> bool: ...

    def locate(self, path: GamePath) -> Path:
        """The name of a file that it has, in its own case. In an archive, as if that were a folder."""

    def read(self, path: GamePath) -> bytes:
        """Raises `MdlError` or `OSError` for a file that is not there, or that cannot be read."""


def name_in(root: Path, file: Path) -> str:
    """As the game would write it: from the root, with backslashes."""
    return "\\".join(file.relative_to(root).parts)
