"""The data files of one map, each read at most once. What is damaged gives what it can, and leaves its fault."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import NamedTuple

from mdl_ls.api import files
from mdl_ls.api.sources.layers import layer_of
from mdl_ls.api.sources.maps import GameMap
from mdl_ls.api.sources.source import Member
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, game_path
from mdl_ls.mapdata.art import ART_FIELDS, ArtField, paths_in
from mdl_ls.mapdata.cursor import MAX_ENTRIES
from mdl_ls.mapdata.files import CAMPAIGN_INFO_FILE, INFO_FILES, STRING_FILES
from mdl_ls.mapdata.imports import IMPORT_LISTS, read_imports
from mdl_ls.mapdata.info import INFO_FILE, MapInfo, read_info
from mdl_ls.mapdata.objects import OBJECT_FILES, GameObject, read_objects
from mdl_ls.mapdata.strings import read_strings, string_number, without_colours
from mdl_ls.syntax import decode
from mdl_ls.syntax.signatures import LFS_POINTER, is_lfs_pointer

_CAMPAIGN = "war3campaign"
"""The start of the names of a campaign's data files."""
_LONGEST_NAME = 1024
"""In bytes, with its colour codes."""
MAX_PATHS = 50_000
"""Different ones, in all the object data of a map."""


class ArtUse(NamedTuple):
    first: GameObject
    offset: int
    ids: set[bytes]
    """Of all the objects that name it."""


Art = dict[tuple[bytes, ArtField], ArtUse]
"""By the path as it is written, and the sort of field that holds it."""


class MapData:
    def __init__(self, game_map: GameMap) -> None:
        self.map = game_map
        self.faults: dict[str, MdlError] = {}
        """By the name of the file, for those that have been asked for."""
        self._objects: dict[str, list[GameObject]] = {}
        self._art: dict[str, Art] = {}
        self._strings: dict[str, dict[int, bytes]] = {}
        self._entries = 0

    @property
    def is_campaign(self) -> bool:
        return self.map.source.has((CAMPAIGN_INFO_FILE,))

    @cached_property
    def members(self) -> Mapping[GamePath, Member]:
        """Without the files of any map that lies in this one's folder."""
        every = self.map.members
        inner = {path[:-1] for path in every if len(path) > 1 and path[-1] in INFO_FILES and not layer_of(path)}
        depths = set(map(len, inner))
        return {path: each for path, each in every.items() if all(path[:depth] not in inner for depth in depths)}

    def fault_of(self, name: str) -> MdlError | None:
        """Of one of the `DATA_FILES`. Reading it is what notes its fault."""
        if name in OBJECT_FILES:
            self.art(name)
        elif name in STRING_FILES:
            self.strings(name)
        elif name in IMPORT_LISTS:
            self.imports(name)
        elif name == INFO_FILE:
            _ = self.info
        return self.faults.get(name)

    @contextmanager
    def _noting_faults(self, name: str) -> Iterator[None]:
        try:
            yield
        except MdlError as error:
            self.faults[name] = MdlError(str(error), error.offset)  # Its traceback would keep the file's bytes.
        except OSError as error:
            self.faults[name] = MdlError(files.explain(error))

    def read(self, name: str, path: GamePath = ()) -> bytes | None:
        """None for a file that the map lacks, or that cannot be read. A member may give its `path` too."""
        path = path or game_path(name)
        with self._noting_faults(name):
            for holder in (self.map, self.map.campaign if name.startswith(_CAMPAIGN) else None):
                if holder and holder.source.has(path):
                    if is_lfs_pointer(data := holder.source.read(path)):
                        raise MdlError(LFS_POINTER)
                    return data
        return None

    @cached_property
    def info(self) -> MapInfo | None:
        with self._noting_faults(INFO_FILE):
            if (data := self.read(INFO_FILE)) is not None:
                return read_info(data)
        return None

    def objects(self, name: str) -> list[GameObject]:
        """Of one of the `OBJECT_FILES`."""
        if name not in self._objects:
            kept = []
            with self._noting_faults(name):
                data = self.read(name)
                for each in read_objects(data, OBJECT_FILES[name]) if data is not None else ():
                    self._entries += 1 + len(each.texts)
                    if self._entries > MAX_ENTRIES:
                        raise MdlError(f"the map has more than {MAX_ENTRIES:,} objects and texts, which is the limit")
                    kept.append(each)
            self._objects[name] = kept  # Only now, since another thread may be asking too.
        return self._objects[name]

    def imports(self, name: str) -> set[GamePath]:
        """The members that one of the `IMPORT_LISTS` has."""
        listed = set[GamePath]()
        with self._noting_faults(name):
            if (data := self.read(name)) is not None:
                listed.update(filter(self.members.__contains__, map(game_path, read_imports(data, name))))
        return listed

    def art(self, name: str) -> Art:
        """Of one of the `OBJECT_FILES`."""
        if name not in self._art:
            art: Art = {}
            room = MAX_PATHS - sum(map(len, list(self._art.values())))
            with self._noting_faults(name):
                for key, each, offset in self._paths_of_objects(name):
                    art.setdefault(key, ArtUse(each, offset, set())).ids.add(each.id)
                    if len(art) > room:
                        raise MdlError(f"the map's objects name more than {MAX_PATHS:,} files, which is the limit")
            self._art[name] = art
        return self._art[name]

    def _paths_of_objects(self, name: str) -> Iterator[tuple[tuple[bytes, ArtField], GameObject, int]]:
        for each in self.objects(name):
            for text in each.texts:
                if field := ART_FIELDS.get(text.field):
                    for written in paths_in(self.text(text.value, name), field):
                        yield (written, field), each, text.offset

    def strings(self, name: str) -> dict[int, bytes]:
        """Of two with one number, the first counts."""
        if name not in self._strings:
            strings: dict[int, bytes] = {}
            with self._noting_faults(name):
                for number, text in read_strings(self.read(name) or b""):
                    strings.setdefault(number, text)
            self._strings[name] = strings
        return self._strings[name]

    def text(self, value: bytes, file: str) -> bytes:
        """What a value in this file stands for. A `TRIGSTR_` that names no string is empty."""
        if (number := string_number(value)) is None:
            return value
        of_map, of_campaign = STRING_FILES
        return self.strings(of_campaign if file.startswith(_CAMPAIGN) else of_map).get(number, b"")

    def name_of(self, each: GameObject, file: str) -> str:
        """The name that this file gives the object, as players see it. Empty if it gives none."""
        for field in OBJECT_FILES[file].name_fields:
            if text := next((text.value for text in each.texts if text.field == field), None):
                return without_colours(decode(self.text(text, file)[:_LONGEST_NAME]))
        return ""


def data_of(game_map: GameMap) -> MapData:
    """Shared by the checks of one map, and by an editor's requests for as long as its files stay as they are."""
    return _remembered(game_map, game_map.campaign)


@lru_cache(maxsize=2)
def _remembered(game_map: GameMap, _campaign: GameMap | None) -> MapData:
    return MapData(game_map)
