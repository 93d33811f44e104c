"""What a texture looks like, and where its file is."""

from mdl_ls.api.files import explain
from mdl_ls.api.sources.finder import Found
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.entities import integer_of
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.model.places import Place
from mdl_ls.model.tables import Table
from mdl_ls.schema import TRACK, Space
from mdl_ls.schema.materials import BITMAP, REPLACEABLE_TEXTURES
from mdl_ls.server.markdown import code
from mdl_ls.textures import decode

NEEDS_GAME_DATA = "To see the game's own textures, name its data in the setting `mdl-ls.gameData`."


def _number_at(place: Place) -> int | None:
    """The fixed value, or that of a key."""
    if place.field and place.statement:
        return integer_of(place.statement, place.field)
    if place.entity.kind is TRACK and (index := place.number()) is not None:
        table = Table(place.entity)
        [number] = table.value(table.cell(index)[0])
        return int(number) if float(number).is_integer() else None
    return None


def _bitmap_at(model: Model, place: Place) -> Entity | None:
    if not (field := place.field) or not place.token or place.token.kind == "comment":
        return None
    if place.entity.kind is BITMAP:
        return place.entity if place.on_heading or field.name in ("Image", "ReplaceableId") else None
    if field.ref is Space.TEXTURE and (number := _number_at(place)) is not None:
        target = spaces.resolve(model, Space.TEXTURE, number, place.entity)
        return target.owner if target else None
    return None


def path_at(model: Model, place: Place) -> bytes:
    """Empty where no texture is meant. For a replaceable one, that which usually fills it."""
    if (bitmap := _bitmap_at(model, place)) is None:
        return b""
    if replaceable := bitmap.integer("ReplaceableId"):
        _, usual = REPLACEABLE_TEXTURES.get(replaceable, ("", ""))
        return f"ReplaceableTextures\\{usual.replace('NN', '00')}".encode() if usual else b""
    return stored_path(bitmap, "Image")


def explain_file(found: Found, with_pictures: bool) -> list[str]:
    where = f"{code(found.name)}, {found.where}"
    try:
        picture = decode(found.read())
    except (MdlError, OSError) as error:
        return [f"{where}: {explain(error)}."]
    words = [f"{picture.description}.", f"{where}."]
    if not with_pictures:
        return words
    from mdl_ls.textures import png

    images = [f'![{name}]({png.data_uri(pixels)} "{name}")' for name, pixels in png.thumbnails(picture.pixels).items()]
    return [" ".join(images), *words]
