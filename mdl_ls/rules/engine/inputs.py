"""The settings on which some checks depend."""

from typing import Literal

from mdl_ls.model import Given
from mdl_ls.rules.engine.file_index import FileIndex

DIALECT: Given[Literal["game", "fan"] | None] = Given(None)
FILES: Given[FileIndex | None] = Given(None)
"""None unless `texture-roots` is set."""
