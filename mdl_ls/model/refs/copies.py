"""Which textures, materials, texture animations and global sequences are the same as an earlier one."""

from collections.abc import Hashable
from itertools import chain
from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.mdx_text.mdx_strings import stored_string
from mdl_ls.model.model import Model
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.refs.usage import Unused, unused
from mdl_ls.model.soundness import is_sound
from mdl_ls.schema import Space
from mdl_ls.schema.header import GLOBAL_SEQUENCES
from mdl_ls.schema.materials import MATERIALS, TEXTURE_ANIMS, TEXTURES
from mdl_ls.syntax import Statement


class Copy(NamedTuple):
    space: Space
    number: int
    original: int


def _texture(bitmap: Entity) -> Hashable:
    image = bitmap.statement("Image")
    return (
        stored_string(bitmap.segment, image).lower() if image else b"",
        bitmap.integer("ReplaceableId") or 0,
        "WrapWidth" in bitmap.items,
        "WrapHeight" in bitmap.items,
        tuple([item[:2] for item in items_of(bitmap.segment, bitmap.head).values()]) if bitmap.notes else (),
    )


@fact(TEXTURES)
def _textures(block: Entity) -> tuple[Hashable, ...]:
    return tuple(map(_texture, block.children))


def _texts(block: Entity) -> tuple[Hashable, ...]:
    texts = [b"".join([leaf.text for leaf in entry.block.leaves()]) for entry in block.children]
    return tuple([text.translate(None, b" \t\r\n") for text in texts])


@fact(GLOBAL_SEQUENCES)
def _durations(block: Entity) -> tuple[Hashable, ...]:
    return tuple([line.args[0] for line in block.all("Duration") if isinstance(line, Statement)])


_CONTENTS = {
    Space.TEXTURE: _textures,
    Space.MATERIAL: fact(MATERIALS)(_texts),
    Space.TEXTURE_ANIM: fact(TEXTURE_ANIMS)(_texts),
    Space.GLOBAL_SEQUENCE: _durations,
}


def contents(model: Model, space: Space) -> list[Hashable]:
    """A value for each member, which equal ones share."""
    return list(chain.from_iterable(model[_CONTENTS[space]]))


@derived(unused, is_sound, *_CONTENTS.values())
def copies(spare: tuple[Unused, ...], sound: bool, *contents: tuple[tuple[Hashable, ...], ...]) -> tuple[Copy, ...]:
    """Among those that are used. Nothing while a part of the model cannot be read."""
    if not sound:
        return ()
    idle, found = {(member.space, member.number) for member in spare}, []
    for space, lists in zip(_CONTENTS, contents, strict=True):
        first: dict[Hashable, int] = {}
        for index, content in enumerate(chain.from_iterable(lists)):
            if (space, index) not in idle and first.setdefault(content, index) != index:
                found.append(Copy(space, index, first[content]))
    return tuple(found)
