"""The flaws of a map's icons, loading screens and other textures that no model's check has looked at."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mdl_ls.api.assets.map_data import MapData
from mdl_ls.api.assets.uses import Uses
from mdl_ls.api.sources.finder import Found
from mdl_ls.api.texture_files import flaw_in
from mdl_ls.game_paths import MODEL_EXTENSIONS, TEXTURE_EXTENSIONS

if TYPE_CHECKING:
    from mdl_ls.textures import Flaw

MOST_UNUSED = 200
"""They do no harm in the game, and to open thousands takes longer than the rest of a check."""


def flawed_textures(data: MapData, uses: Uses) -> Iterator[tuple[Found, "Flaw"]]:
    textures = sorted(path for path in data.members if path[-1].endswith(TEXTURE_EXTENSIONS))
    passed_over = set([path for path in textures if path in uses.unused][MOST_UNUSED:])
    for path in textures:
        if path in passed_over or any(user.lower().endswith(MODEL_EXTENSIONS) for user in uses.users.get(path, ())):
            continue
        if flaw := flaw_in(found := Found(data.map.source, path), on_model=False):
            yield found, flaw
