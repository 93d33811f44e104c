"""What any place that holds files can do."""

from collections.abc import Container, Iterable
from functools import cache
from typing import Protocol

from mdl_ls.rules.engine.file_index import GamePath


class Source(Protocol):
    """Files, by the paths that the game would use. No path leads outside the source."""

    def names(self, folder: GamePath) -> Container[str]:
        """What is directly in one folder, case-folded. There is no list of everything: a source may be a drive."""

    def read(self, path: GamePath) -> bytes:
        """Raises `MdlError` or `OSError` for a file that is not there, or that cannot be read."""


def present_in(source: Source, paths: Iterable[GamePath]) -> frozenset[GamePath]:
    names = cache(source.names)
    return frozenset(path for path in paths if path[-1] in names(path[:-1]))
