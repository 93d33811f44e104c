"""The files that object data and the map's settings name, and that the game will not find."""

from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.api.assets.map_data import MapData
from mdl_ls.api.named_files import is_blank
from mdl_ls.api.sources.finder import MODEL_EXTENSIONS, TEXTURE_EXTENSIONS, Finder
from mdl_ls.game_paths import path_text, stem_of
from mdl_ls.mapdata.art import ART_FIELDS, ArtField, paths_in
from mdl_ls.mapdata.info import INFO_FILE
from mdl_ls.mapdata.objects import OBJECT_FILES, GameObject
from mdl_ls.rules.engine.file_index import Missing
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more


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
        written = data.text(data.info.loading_screen, name)
        if missing := _missing(written, ArtField("model"), finder):
            yield MissingArt(missing, "the loading screen", data.info.loading_screen_offset)


def _of_objects(data: MapData, name: str, finder: Finder) -> Iterator[MissingArt]:
    users: dict[tuple[bytes, ArtField], dict[bytes, tuple[GameObject, int]]] = {}
    for each in data.objects(name):
        for text in each.texts:
            if field := ART_FIELDS.get(text.field):
                for written in paths_in(data.text(text.value, name), field):
                    users.setdefault((written, field), {}).setdefault(each.id, (each, text.offset))
    noun = OBJECT_FILES[name].noun
    for (written, field), objects in users.items():
        if missing := _missing(written, field, finder):
            first, offset = next(iter(objects.values()))
            title = data.name_of(first, name)
            owner = f"the {field.noun} of {noun} {excerpt(first.id)}" + (f' "{excerpt(title)}"' if title else "")
            yield MissingArt(missing, owner + and_more(len(objects) - 1, noun), offset)


def _missing(written: bytes, field: ArtField, finder: Finder) -> Missing | None:
    extensions = MODEL_EXTENSIONS if field.is_model else TEXTURE_EXTENSIONS
    if is_blank(written) or not (missing := finder.missing(written, extensions)):
        return None
    text = path_text(written)
    stem = stem_of(text) if text.lower().endswith(extensions) else text
    return None if any(finder.find(stem + end + extensions[0], extensions) for end in field.endings) else missing
