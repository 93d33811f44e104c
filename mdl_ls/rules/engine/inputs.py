"""The settings on which some checks depend."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from mdl_ls.model import Given
from mdl_ls.rules.engine.file_index import FileIndex

if TYPE_CHECKING:
    from mdl_ls.textures import Flaw

DIALECT: Given[Literal["game", "fan"] | None] = Given(None)
FILES: Given[FileIndex | None] = Given(None)
"""None where nothing can be called missing: outside a map, with no `texture-roots` and none of the game's data."""
TEXTURE_FLAW: Given[Callable[[bytes], "Flaw | None"]] = Given(lambda _: None)
"""For an `Image`. It reads the file, so it is only for a slow check."""
SUMS_DEAD_KEYS: Given[bool] = Given(False)
"""Set where one report of dead keys will stand for all. They may then point at their track, which is quicker."""
EXHAUSTIVE: Given[bool] = Given(False)
"""Set while fixing in bulk. A rule that stops after some findings to keep typing quick then gives them all.

It never changes for a model, so a check need not list it.
"""
