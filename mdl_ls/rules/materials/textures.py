"""Textures that the game cannot load."""

import re
from collections import Counter
from collections.abc import Iterator

from mdl_ls.game_paths import SAME_KIND, TEXTURE, path_bytes
from mdl_ls.model import Entity, Model, derived, spaces
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Fix, Report, Rule, replacing
from mdl_ls.rules.engine.file_index import FileIndex, Missing
from mdl_ls.rules.engine.helpers import header_kind, removing
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import Kind, Space
from mdl_ls.schema.emitters import PARTICLE_EMITTER2, POPCORN_EMITTER
from mdl_ls.schema.materials import BITMAP, REPLACEABLE_TEXTURES
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, excerpt
from mdl_ls.wording import listed

NO_TEXTURES = Rule(
    "no-textures",
    Severity.HINT,
    """The model has no textures.

    That is fine for one that is meant to be invisible, such as a dummy unit. A model with a light, or with an emitter
    that draws from another file, is not reported.
    """,
)
TEXTURE_EXTENSION = Rule(
    "texture-extension",
    Severity.WARNING,
    """A texture's path does not end in `.blp`, `.tga`, `.dds` or `.tif`.

    mdx-m3-viewer and HiveWE both hold that the game does not load it. Exporters often leave the name of the artist's
    `.png` here. The file itself has to be converted too.
    """,
)
TEXTURE_PATH_FORM = Rule(
    "texture-path-form",
    Severity.WARNING,
    """A texture's path has a drive letter, a doubled backslash, or a space at either end.

    The game looks the path up in the map and its own archives just as it is written, so the texture is probably not
    found, at least on other players' computers. A backslash is never an escape in MDL, and needs no doubling.
    """,
)
TEXTURE_NOT_FOUND = Rule(
    "texture-not-found",
    Severity.WARNING,
    """The game will find no file at a texture's path.

    It then shows the model green, or not at all. In a [map](maps.md) the path starts at the map's root, wherever the
    model lies, and `war3mapImported\\` is part of it. If the map has the file at another path, the fix writes that one.

    Outside a map, this is checked only with `texture-roots` or the game's data, and a file beside the model counts.
    Without the game's data, paths in the game's own folders, such as `Textures\\` and `Units\\`, are reported only if
    the map has a file of that name in `war3mapImported\\`.
    """,
)
TEXTURE_EMPTY = Rule(
    "texture-empty",
    Severity.INFO,
    """A texture has neither a path nor a `ReplaceableId`.

    There is nothing to show. HiveWE reports it; one old tutorial does it on purpose.
    """,
)
UNKNOWN_REPLACEABLE_ID = Rule(
    "unknown-replaceable-id",
    Severity.WARNING,
    """A `ReplaceableId` is not 0, 1, 2, 11, 21 or 31 to 37.

    mdx-m3-viewer and HiveWE rate this as breaking the model. It can work where the map's object data fills that slot,
    as it can for a destructible.
    """,
)
PATH_AND_REPLACEABLE_ID = Rule(
    "path-and-replaceable-id",
    Severity.INFO,
    """A texture has both a path and a `ReplaceableId`.

    Only one can be shown, and it is probably the replaceable texture.
    """,
)

_EXTENSIONS = sorted(SAME_KIND[TEXTURE])
_SHOWS = ("Light", "ParticleEmitter", "ParticleEmitterPopcorn", "Materials", "ParticleEmitter2")
"""The last two need a texture, which `bad-texture-id` says."""
_USUAL = re.compile(rb"\w(?:[^:\\]++\\)*+[^:\\]*\.(?i:blp|tga|dds|tif)")
_DRIVE = re.compile(rb"[A-Za-z]:[\\/]")
_DOUBLED = re.compile(rb"\\{2,}")
_EXTENSION = re.compile(rb"(\.[A-Za-z0-9]{0,5})?\Z")


def _path_form(span: Span, path: bytes) -> Report | None:
    better = _DOUBLED.sub(rb"\\", path.strip())
    if _DRIVE.match(better):
        fault, better = "starts with a drive letter", re.split(rb"[\\/]", better)[-1].strip()
    elif better != path:
        fault = "has a doubled backslash" if path == path.strip() else "starts or ends with a space"
    else:
        return None
    fix = replacing(f'Change to "{excerpt(better)}"', span, b'"%b"' % better)
    return TEXTURE_PATH_FORM.at(span, f'"{excerpt(path, 80)}" {fault}, so the game will not find it', fix)


def wrong_extension(span: Span, path: bytes) -> Report | None:
    if not path or path.lower().endswith(tuple(extension.encode() for extension in _EXTENSIONS)):
        return None
    return TEXTURE_EXTENSION.at(
        span,
        f"the game reads only {listed([f'`{extension}`' for extension in _EXTENSIONS])} textures, "
        f'not "{excerpt(path, 80)}"',
        replacing("Change to `.blp`", span, b'"%b"' % _EXTENSION.sub(b".blp", path, count=1)),
    )


def path_fixes(span: Span, missing: Missing) -> list[Fix]:
    paths = [path for path in missing.elsewhere if '"' not in path]
    return [replacing(f'Change to "{excerpt(path, 80)}"', span, b'"%b"' % path_bytes(path)) for path in paths]


@checks_blocks(BITMAP, even_damaged=True).needing(inputs.FILES)
def paths(bitmaps: list[Entity], files: FileIndex | None) -> Iterator[Report]:
    for bitmap in bitmaps:
        image, path, replaceable = bitmap.statement("Image"), bitmap.string("Image"), bitmap.integer("ReplaceableId")
        if not image or not path:
            if not replaceable and not bitmap.damaged:
                yield TEXTURE_EMPTY.at(bitmap.name_span(), f"{own_name(bitmap)} has no path and no `ReplaceableId`")
            continue
        missing = files.missing_textures.get(stored_path(bitmap, "Image")) if files else None
        if not replaceable and not missing and _USUAL.fullmatch(path):
            continue
        span = bitmap.value_span(image)
        if replaceable and (line := bitmap.statement("ReplaceableId")):
            yield PATH_AND_REPLACEABLE_ID.at(
                span,
                f"{own_name(bitmap)} has both a path and `ReplaceableId {replaceable}`; one of them is ignored",
                replacing("Empty the path", span, b'""'),
                removing("Delete `ReplaceableId`", bitmap, line),
            )
        if replaceable:
            continue
        if fault := _path_form(span, path) or wrong_extension(span, path):
            yield fault
        elif missing:
            yield TEXTURE_NOT_FOUND.at(span, missing.message, *path_fixes(span, missing))


@checks_blocks(BITMAP, PARTICLE_EMITTER2, POPCORN_EMITTER, even_damaged=True)
def replaceable_ids(entities: list[Entity]) -> Iterator[Report]:
    for entity in entities:
        line, id_ = entity.statement("ReplaceableId"), entity.integer("ReplaceableId")
        if line and id_ and id_ not in REPLACEABLE_TEXTURES:
            message = f"the game has no replaceable texture {id_}; team colour is 1 and team glow is 2"
            yield UNKNOWN_REPLACEABLE_ID.at(entity.arg_span(line), message)


@derived(spaces.SIZES[Space.TEXTURE], spaces.block_counts)
def _is_bare(size: int | None, counts: Counter[str]) -> bool:
    return size == 0 and not any(counts[keyword] for keyword in _SHOWS)


def report_no_textures(header: Entity) -> Report:
    return NO_TEXTURES.at(header.name_span(), "the model has no textures")


@checks_model(_is_bare, header_kind)
def no_textures(model: Model, is_bare: bool, header: Kind | None) -> Iterator[Report]:
    if is_bare and header:
        yield report_no_textures(model.blocks(header)[0])
