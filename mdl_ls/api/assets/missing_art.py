"""The files that object data and the map's settings name, and that the game will not find."""

from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.api.assets.map_data import MapData
from mdl_ls.api.named_files import is_blank
from mdl_ls.api.sources.finder import Finder
from mdl_ls.game_paths import MODEL_EXTENSIONS, TEXTURE_EXTENSIONS, path_text, stem_of
from mdl_ls.mapdata.art import ArtField, paths_in
from mdl_ls.mapdata.info import INFO_FILE
from mdl_ls.mapdata.objects import OBJECT_FILES
from mdl_ls.rules.engine.file_index import Missing
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more

_LOADING_SCREEN = ArtField("model")


class MissingArt(NamedTuple):
    missing: Missing
    owner: str
    """In words: the model of unit h000 "Worker"."""
    offset: int


def missing_in(data: MapData, name: str, finder: Finder) -> Iterator[MissingArt]:
    """Of any of the map's data files. Each path comes once, at the first object that names it."""
    if name in OBJECT_FILES:
        yield from _of_objects(data, name, finder)
    elif name == INFO_FILE and data.info:
        for written in paths_in(data.text(data.info.loading_screen, name), _LOADING_SCREEN):
            if missing := _missing(written, _LOADING_SCREEN, finder):
                yield MissingArt(missing, "the loading screen", data.info.loading_screen_offset)


def _of_objects(data: MapData, name: str, finder: Finder) -> Iterator[MissingArt]:
    noun = OBJECT_FILES[name].noun
    for (written, field), (first, offset, ids) in data.art(name).items():
        if missing := _missing(written, field, finder):
            title = data.name_of(first, name)
            owner = f"the {field.noun} of {noun} {excerpt(first.id)}" + (f' "{excerpt(title)}"' if title else "")
            yield MissingArt(missing, owner + and_more(len(ids) - 1, noun), offset)


def _missing(written: bytes, field: ArtField, finder: Finder) -> Missing | None:
    extensions = MODEL_EXTENSIONS if field.is_model else TEXTURE_EXTENSIONS
    if is_blank(written) or not (missing := finder.missing(written, extensions)):
        return None
    text = path_text(written)
    stem = stem_of(text) if text.lower().endswith(extensions) else text
    return None if any(finder.find(stem + end + extensions[0], extensions) for end in field.endings) else missing
