"""Which file a path in a model or a map means."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from mdl_ls.api import files
from mdl_ls.api.settings import Settings
from mdl_ls.api.sources import stock
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.game_data import game_sources
from mdl_ls.api.sources.layers import HD, layer_of, layers_in
from mdl_ls.api.sources.maps import GameMap, is_held_still, loose_folder, map_of
from mdl_ls.api.sources.source import Source, name_in
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import MODEL_EXTENSIONS, SOURCE_ART, TEXTURE_EXTENSIONS, GamePath, game_path, path_text, stem_of
from mdl_ls.mapdata.imports import IMPORT_FOLDERS
from mdl_ls.rules.engine.file_index import Missing
from mdl_ls.wording import listed

_ABOVE = "above the model"
_FOLDERS_ABOVE = 3
_MOST_ELSEWHERE = 3


class Found(NamedTuple):
    source: Source
    path: GamePath
    where: str = ""
    """In words, such as "in the map"."""

    def read(self) -> bytes:
        return self.source.read(self.path)

    @property
    def location(self) -> Path:
        """What `files.read` and the commands call it. In an archive, as if that were a folder."""
        return self.source.locate(self.path)

    @property
    def file(self) -> Path | None:
        """None in an archive."""
        return self.location if isinstance(self.source, Folder) else None

    @property
    def name(self) -> str:
        """From the root of its place, in its own case, with backslashes."""
        return name_in(self.source.root, self.location)


class _Place(NamedTuple):
    source: Source
    where: str
    layers: Sequence[GamePath]


class Finder:
    """The places that one file may take others from, in order. To see what has changed on disk, make a new one."""

    def __init__(self, path: Path | None, settings: Settings) -> None:
        """`path` is the file that names others, or a map."""
        self._path, self._settings = files.absolute(path) if path else None, settings
        self._answers: dict[tuple[GamePath, tuple[str, ...]], tuple[Found | None, object]] = {}
        self.map: GameMap | None = None
        self._campaign: GameMap | None = None
        if path:
            with suppress(MdlError, OSError):  # Whoever reads the file itself reports that its map cannot be read.
                self.map = map_of(path)
                self._campaign = self.map.campaign if self.map else None
        base = settings.source.parent if settings.source else ""
        self._roots = [Folder(Path(base, root.replace("\\", "/")).absolute()) for root in settings.texture_roots]
        self._game: list[Source] = []
        with suppress(MdlError):  # Whoever takes the setting reports this.
            self._game = game_sources(settings.game_data)
        self._layer = layer_of(self.map.path_of(path)) if self.map and path else ()

    @property
    def can_tell(self) -> bool:
        """Whether a file that is not found is missing. A lone model says nothing of the map that it will be in."""
        return bool(self.map or self._roots or self._game)

    @property
    def sources(self) -> list[Source]:
        return [place.source for place in self._places]

    @cached_property
    def _own(self) -> list[tuple[Source, str]]:
        if self.map:
            maps = ((self.map, "in the map"), (self._campaign, "in the campaign"))
            return [(game_map.source, where) for game_map, where in maps if game_map]
        above = self._path.parents[: _FOLDERS_ABOVE + 1] if self._path else ()
        return [(loose_folder(each), _ABOVE if up else "beside the model") for up, each in enumerate(above)]

    @cached_property
    def _places(self) -> list[_Place]:
        named = [
            *self._own,
            *((root, "under a texture root") for root in self._roots),
            *((source, "in the game's data") for source in self._game),
        ]
        return [_Place(source, where, layers_in(source, self._layer, self.map)) for source, where in named]

    @property
    def _game_places(self) -> list[_Place]:
        return [place for place in self._places if place.source in self._game]

    def find(self, written: str | bytes, extensions: Sequence[str]) -> Found | None:
        """The game ignores the extension that is written, and tries each of its own in one place before the next."""
        return self._answer(game_path(written), tuple(extensions))[0] if self._path or self.can_tell else None

    def is_outdated(self) -> bool:
        """Whether the map has changed, or a new finder would find another file or version for what this was asked."""
        new = Finder(self._path, self._settings)
        if new.map is not self.map or new._campaign is not self._campaign or len(new._game) != len(self._game):
            return True
        return any(new._answer(*question)[1] != mark for question, (_, mark) in dict(self._answers).items())

    def _answer(self, path: GamePath, extensions: tuple[str, ...]) -> tuple[Found | None, object]:
        if (path, extensions) not in self._answers:
            found = self._seek(path, extensions) if path else None
            file = found.file if found else None
            self._answers[path, extensions] = found, (file, files.version_of(file)) if file else bool(found)
        return self._answers[path, extensions]

    def _seek(self, path: GamePath, extensions: Sequence[str]) -> Found | None:
        if found := next(_search(self._places, path, extensions), None):
            return found
        table = next(_search(self._game_places, stock.ALIASES, (".json",)), None)
        if table and (alias := stock.alias_of(path, table.location)):
            return next(_search(self._places, alias, extensions), None)
        # Models are passed around with their textures beside them, whatever the paths say.
        return next(_search(self._places[:1], path[-1:], extensions), None) if self._path and not self.map else None

    def is_of_game(self, found: Found) -> bool:
        return found.source in self._game

    def missing(self, written: str | bytes, extensions: Sequence[str]) -> Missing | None:
        """None if the file is there, or if it may be: the game's own files are known only from its data."""
        text, path = written if isinstance(written, str) else path_text(written), game_path(written)
        if not self.can_tell or not path or self.find(written, extensions) or self._has_source_art(path, extensions):
            return None
        # On disk, a name in a legacy code page has become one in Unicode, and nothing says which.
        if not text.isprintable() or "\ufffd" in text:
            return None
        elsewhere = self._elsewhere(path, extensions)
        if may_be_stock := self.may_be_stock(path, self._layer):
            # Models come bundled with copies of stock textures, so a namesake counts only if its path was never set.
            elsewhere = [name for name in elsewhere if name.casefold().startswith(IMPORT_FOLDERS)]
            if not elsewhere:
                return None
        places = list(dict.fromkeys(place.where for place in self._places if place.where != _ABOVE))
        instead = tuple(_to_write(name, text, extensions) for name in elsewhere[:_MOST_ELSEWHERE])
        return Missing(text, listed(places, "or"), tuple(dict.fromkeys(instead)), may_be_stock)

    def _has_source_art(self, path: GamePath, extensions: Sequence[str]) -> bool:
        """Outside a map, a `.tif` stands for the texture that will be made from it."""
        if ".dds" not in extensions:
            return False
        places = [place for place in self._places if not self.map or place.source in self._roots]
        beside = places[:1] if self._path and not self.map else []
        return any(_search(places, path, (SOURCE_ART,))) or any(_search(beside, path[-1:], (SOURCE_ART,)))

    def is_stock(self, path: GamePath, extensions: Sequence[str]) -> bool:
        """Whether the game's data is at hand, and has such a file."""
        return any(_search(self._game_places, path, extensions))

    def may_be_stock(self, path: GamePath, layer: GamePath) -> bool:
        """Whether the game may have a texture or model there, and the data at hand cannot say."""
        return stock.may_hold(path) and not self._knows_stock(path, layer)

    def _knows_stock(self, path: GamePath, own_layer: GamePath) -> bool:
        """The data of the classic game cannot speak for the files of Reforged."""
        if path[-1].endswith((SOURCE_ART, ".dds")) or HD in (*path, *own_layer):
            return any(HD in layer for place in self._game_places for layer in place.layers)
        return bool(self._game)

    def _elsewhere(self, path: GamePath, extensions: Sequence[str]) -> list[str]:
        """The paths at which the map has a file of this name."""
        if not self.map:
            return []
        same_name = [each for each in self.map.named(stem_of(path[-1])) if each[-1].endswith(tuple(extensions))]
        names = []
        for each in sorted(same_name, key=lambda each: (-_shared_end(each, path), len(each), each)):
            depth = len(layer_of(each))
            if each[:depth] in self._places[0].layers:
                names.append("\\".join(self.map.source.locate(each).relative_to(self.map.root).parts[depth:]))
        return names


def finder_for_model(path: Path | None, settings: Settings) -> Finder:
    """While maps are held still, the models of a folder share one."""
    if not (path and is_held_still()):
        return Finder(path, settings)
    folder = loose_folder(files.absolute(path).parent)
    return _finder_in(folder, settings.source, settings.texture_roots, settings.game_data)


@lru_cache(1)
def _finder_in(folder: Folder, source: Path | None, roots: tuple[str, ...], game_data: tuple[str, ...]) -> Finder:
    """A `Folder` shows one moment, so a later run has another."""
    return Finder(folder.root / "any.mdx", Settings(source=source, texture_roots=roots, game_data=game_data))


def _search(places: Sequence[_Place], path: GamePath, extensions: Sequence[str]) -> Iterator[Found]:
    """A name that does not end in a known extension may have a dot of its own, as in `Wall.v2`."""
    folder, stems = path[:-1], dict.fromkeys((stem_of(path[-1]), path[-1]))
    names = [stem + extension for stem in stems for extension in extensions if stem != path[-1] or _is_bare(stem)]
    for source, where, layers in places:
        for layer in layers:
            for name in names:
                if source.has(candidate := (*layer, *folder, name)):
                    yield Found(source, candidate, where)


def _is_bare(name: str) -> bool:
    return not name.endswith((*TEXTURE_EXTENSIONS, SOURCE_ART, *MODEL_EXTENSIONS))


def _shared_end(one: GamePath, other: GamePath) -> int:
    """How many folders they have in common, from the file upwards."""
    return len(os.path.commonprefix([one[-2::-1], other[-2::-1]]))  # noqa: RUF071 - these are steps, not letters


def _to_write(name: str, written: str, extensions: Sequence[str]) -> str:
    """A model's path keeps its extension, since object data says `.mdl` of an `.mdx`."""
    is_model = tuple(extensions) == MODEL_EXTENSIONS and written.lower().endswith(MODEL_EXTENSIONS)
    return stem_of(name) + written[-4:] if is_model else name
