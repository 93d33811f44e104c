"""The settings on which some checks depend."""

from pathlib import Path
from typing import Literal

from mdl_ls.model import Given

DIALECT: Given[Literal["game", "fan"] | None] = Given(None)
TEXTURE_FOLDERS: Given[tuple[Path, ...]] = Given(())
"""The model's own folder and the `texture-roots`. Empty unless roots are set."""
HIVE = Given(False)
"""Whether to use the conditions of the Hive Workshop checker, where ours differ."""
