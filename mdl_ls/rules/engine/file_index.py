"""All that a rule knows of files."""

from typing import NamedTuple

GamePath = tuple[str, ...]
"""The folders and the name, case-folded."""


def game_path(written: str) -> GamePath:
    """The game takes any case, and either kind of slash."""
    parts = written.casefold().replace("/", "\\").split("\\")
    return tuple([part for part in parts if part not in ("", ".")])


class FileIndex(NamedTuple):
    """Those that exist, of the files that one model may mean. Its size follows the model, and not the folders."""

    beside_model: frozenset[GamePath]
    """From the model's own folder."""
    under_roots: frozenset[GamePath]
