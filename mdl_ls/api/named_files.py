"""Which fields of a model name a texture or another model."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.api.sources.finder import Finder
from mdl_ls.game_paths import EFFECT, MODEL_EXTENSIONS, TEXTURE_EXTENSIONS
from mdl_ls.model import Entity, Model
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.model.soundness import is_sound
from mdl_ls.rules.engine.file_index import Missing
from mdl_ls.schema.emitters import PARTICLE, PARTICLE_EMITTER, POPCORN_EMITTER
from mdl_ls.schema.materials import BITMAP, TEXTURES
from mdl_ls.schema.nodes import ATTACHMENT
from mdl_ls.syntax import Segment

NAMING_BLOCKS = (TEXTURES, ATTACHMENT, PARTICLE_EMITTER)
"""At the top level. The field is in the block, or in a child of it."""
_BLANK = re.compile(rb"\s*+(?:none|null|nil|nothing|no[ _]?model|[-_]*+)\s*+(?:\.\w*+)?\s*+", re.IGNORECASE)
_PATH_KEYWORDS = ("Image", "Path")
_PATH_LINE = re.compile(rb"(?:^|[{,\r])[ \t\x80-\xff]*+(?:image|path)\b", re.IGNORECASE | re.MULTILINE)
"""Also after odd spaces, such as those of a web page."""


class PathField(NamedTuple):
    name: str
    extensions: tuple[str, ...]


def path_field(entity: Entity) -> PathField | None:
    if entity.kind is BITMAP:
        return PathField("Image", TEXTURE_EXTENSIONS)
    if entity.kind not in (ATTACHMENT, PARTICLE_EMITTER, PARTICLE):
        return None
    flags = entity.top.items
    emits_image = "EmitterUsesTGA" in flags and "EmitterUsesMDL" not in flags
    return PathField("Path", TEXTURE_EXTENSIONS if emits_image else MODEL_EXTENSIONS)


class NamedPath(NamedTuple):
    written: bytes
    extensions: tuple[str, ...]
    is_needed: bool = True
    """Whether it is a fault if no place has it."""


class NamedPaths(NamedTuple):
    paths: tuple[NamedPath, ...] = ()
    is_sound: bool = False
    """False if part of the model cannot be read."""
    is_complete: bool = False
    """False if that part may have held a path."""


def is_blank(written: bytes) -> bool:
    """Whether this is one of the ways in which map makers ask for no model or icon."""
    return _BLANK.fullmatch(written) is not None


def paths_of_nodes(model: Model) -> Iterator[NamedPath]:
    """Of attachments and of the emitters of models. A wrong extension has a rule of its own."""
    for node in model.blocks(ATTACHMENT, PARTICLE_EMITTER):
        for entity in (node, *node.children):
            if (field := path_field(entity)) and (written := stored_path(entity, field.name)):
                has_extension = written.lower().endswith(tuple(map(str.encode, field.extensions)))
                yield NamedPath(written, field.extensions, has_extension and not is_blank(written))


def named_paths(model: Model) -> NamedPaths:
    paths = [
        NamedPath(stored_path(bitmap, "Image"), TEXTURE_EXTENSIONS, not bitmap.integer("ReplaceableId"))
        for block in model.blocks(TEXTURES)
        for bitmap in block.children
    ]
    # The folders of the game's own effects are not known.
    paths += [NamedPath(stored_path(each, "Path"), (EFFECT,), False) for each in model.blocks(POPCORN_EMITTER)]
    # A model with text outside any block counts as sound, yet that may be a block whose heading was not understood.
    sound = model.tree.has_blocks and model[is_sound] and not any(root.segment.problems for root in model.roots)
    return NamedPaths((*paths, *paths_of_nodes(model)), sound, sound or _shows_all_paths(model))


def _shows_all_paths(model: Model) -> bool:
    """Of a text that is not sound. One without `Textures`, or that ends inside a block, may have been cut short."""
    if not model.blocks(TEXTURES):
        return False
    last = model.roots[-1].segment
    if last.ends_open or b"}" not in _text_of(last):
        return False
    return not any(map(_hides_a_path, model.roots))


def _text_of(segment: Segment) -> bytes:
    return b"".join([leaf.text for leaf in segment.leaves])


def _hides_a_path(root: Entity) -> bool:
    entities = root.walk()
    if not (root.segment.problems or any(entity.damaged for entity in entities)):
        return False
    if any(entity.kind is BITMAP and entity.damaged and entity.string("Image") is None for entity in entities):
        return True
    lines = [(entity, line) for entity in entities for name in _PATH_KEYWORDS if (line := entity.statement(name))]
    # After a stray quote, what is read as the path is only its start.
    read = sum(line.plain or not entity.damaged for entity, line in lines)
    return len(_PATH_LINE.findall(_text_of(root.segment))) > read


def missing_file(named: NamedPath, finder: Finder) -> Missing | None:
    return finder.missing(named.written, named.extensions) if named.is_needed else None
