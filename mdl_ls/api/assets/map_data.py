"""The data files of one map, each read at most once. What is damaged gives what it can, and leaves its fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from mdl_ls.api import files
from mdl_ls.api.sources.maps import GameMap
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import game_path
from mdl_ls.mapdata.cursor import MAX_ENTRIES
from mdl_ls.mapdata.info import INFO_FILE, MapInfo, read_info
from mdl_ls.mapdata.objects import OBJECT_FILES, GameObject, read_objects
from mdl_ls.mapdata.strings import read_strings, resolved, without_colours
from mdl_ls.syntax import decode

CAMPAIGN = "war3campaign"
"""The start of the names of a campaign's data files."""
STRING_FILES = ("war3map.wts", "war3campaign.wts")
_LONGEST_NAME = 1024
"""In bytes, with its colour codes."""


def _strings_file(name: str) -> str:
    """The one whose strings this file names."""
    return STRING_FILES[name.startswith(CAMPAIGN)]


class MapData:
    def __init__(self, game_map: GameMap) -> None:
        self.map = game_map
        self.faults: dict[str, MdlError] = {}
        """By the name of the file, for those that have been asked for."""
        self._objects: dict[str, list[GameObject]] = {}
        self._strings: dict[str, dict[int, bytes]] = {}
        self._entries = 0

    @contextmanager
    def noting_faults(self, name: str) -> Iterator[None]:
        try:
            yield
        except MdlError as error:
            self.faults[name] = MdlError(str(error), error.offset)  # Its traceback would keep the file's bytes.
        except OSError as error:
            self.faults[name] = MdlError(files.explain(error))

    def read(self, name: str) -> bytes | None:
        """None for a file that the map lacks, or that cannot be read."""
        path = game_path(name)
        with self.noting_faults(name):
            for holder in (self.map, self.map.campaign if name.startswith(CAMPAIGN) else None):
                if holder and holder.source.has(path):
                    return holder.source.read(path)
        return None

    @cached_property
    def info(self) -> MapInfo | None:
        with self.noting_faults(INFO_FILE):
            if (data := self.read(INFO_FILE)) is not None:
                return read_info(data)
        return None

    def objects(self, name: str) -> list[GameObject]:
        """Of one of the `OBJECT_FILES`."""
        if name not in self._objects:
            kept = []
            with self.noting_faults(name):
                data = self.read(name)
                for each in read_objects(data, OBJECT_FILES[name]) if data is not None else ():
                    self._entries += 1 + len(each.texts)
                    if self._entries > MAX_ENTRIES:
                        raise MdlError(f"the map has more than {MAX_ENTRIES:,} objects and texts, which is the limit")
                    kept.append(each)
            self._objects[name] = kept  # Only now, since another thread may be asking too.
        return self._objects[name]

    def strings(self, name: str) -> dict[int, bytes]:
        if name not in self._strings:
            strings = {}
            with self.noting_faults(name):
                strings = read_strings(self.read(name) or b"")
            self._strings[name] = strings
        return self._strings[name]

    def text(self, value: bytes, file: str) -> bytes:
        """What a value in this file stands for."""
        return resolved(value, self.strings(_strings_file(file)))

    def name_of(self, each: GameObject, file: str) -> str:
        """The name that this file gives the object, as players see it. Empty if it gives none."""
        for field in OBJECT_FILES[file].name_fields:
            if text := next((text.value for text in each.texts if text.field == field), None):
                return without_colours(decode(self.text(text, file)[:_LONGEST_NAME]))
        return ""
