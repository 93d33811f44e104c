"""Each file of a map, with what uses it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mdl_ls.api.assets.map_data import MapData
from mdl_ls.api.assets.missing_art import missing_in
from mdl_ls.api.assets.model_paths import PathsOfModels
from mdl_ls.api.assets.name_index import kind_of
from mdl_ls.api.assets.uses import Uses
from mdl_ls.api.files import packed_map_holding
from mdl_ls.api.named_files import missing_file
from mdl_ls.api.settings import Settings, settings_in
from mdl_ls.api.sources.finder import Finder
from mdl_ls.api.sources.maps import map_of, maps_held_still
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import MODEL, GamePath, game_path
from mdl_ls.mapdata.files import DATA_FILES
from mdl_ls.rules.engine.file_index import Missing


@dataclass(frozen=True)
class Asset:
    path: str
    """From the map's root, with backslashes. For a missing file, as it is written."""
    size: int | None
    usedBy: tuple[str, ...]
    """The files that name it. Anything else is in brackets, as "(the game)" is."""
    missing: bool = False
    unused: bool = False
    """Whether `unused-import` counts it. A folder's notes and sources have no users either."""
    elsewhere: tuple[str, ...] = field(default=(), repr=False)
    """Where the map has a file of the same name as this missing one."""

    def as_json(self) -> dict[str, Any]:
        return {"path": self.path, "size": self.size, "usedBy": list(self.usedBy), "missing": self.missing}


class Listing(NamedTuple):
    assets: list[Asset]
    notices: list[str]
    """Why it may be incomplete."""


def list_assets(root: Path, game_data: tuple[str, ...]) -> Listing:
    """In the order of their paths. Raises `MdlError` or `OSError` for what is no map, or cannot be read."""
    with maps_held_still():
        game_map = map_of(root)
        if not game_map or game_map.path_of(root):
            (packed_map_holding(root) or root).stat()  # A mistyped name gets its own message.
            advice = (
                f"it is in the map {game_map.root}"
                if game_map
                else "give a .w3x, .w3m or .w3n, or a folder with a war3map.w3i"
            )
            raise MdlError(f"this is not a map; {advice}")
        settings = settings_in(root).with_game_data(game_data)
        data, finder, paths_of = MapData(game_map), Finder(root, settings), PathsOfModels({})
        uses = Uses(data, finder, paths_of, settings)
        assets = [
            Asset(member.name, member.size, _in_order(uses.users.get(path, set())), unused=path in uses.unused)
            for path, member in data.members.items()
        ]
        assets += _missing_assets(_missing(data, finder, settings, paths_of))
        notices = [game_map.packed.notice, game_map.packed.fault] if game_map.packed else []
        notices += [f"{name}: {fault}" for name in DATA_FILES if (fault := data.fault_of(name))]
        return Listing(
            sorted(assets, key=lambda asset: game_path(asset.path)), list(filter(None, [*notices, uses.notice]))
        )


def _in_order(users: set[str]) -> tuple[str, ...]:
    return tuple(sorted(users, key=str.casefold))


def _missing(
    data: MapData, finder: Finder, settings: Settings, paths_of: PathsOfModels
) -> Iterator[tuple[str, Missing]]:
    """What `texture-not-found` and `file-not-found` report, each with the file that names it."""
    for name in DATA_FILES:
        if game_path(name) in data.members:
            yield from ((name, each.missing) for each in missing_in(data, name, finder))
    for path, member in data.members.items():
        if kind_of(path[-1]) == MODEL:
            own = Finder(data.map.source.locate(path), settings)
            answers = (missing_file(named, own) for named in paths_of(data.map, path).paths)
            yield from ((member.name, missing) for missing in answers if missing)


def _missing_assets(found: Iterator[tuple[str, Missing]]) -> list[Asset]:
    by_path: dict[GamePath, tuple[Missing, set[str]]] = {}
    for user, missing in found:
        by_path.setdefault(game_path(missing.written), (missing, set()))[1].add(user)
    return [
        Asset(missing.written, None, _in_order(users), missing=True, elsewhere=missing.elsewhere)
        for missing, users in by_path.values()
    ]
