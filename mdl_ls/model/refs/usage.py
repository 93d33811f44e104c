"""Which textures, materials, texture animations and global sequences the model uses."""

from itertools import chain
from typing import NamedTuple

from mdl_ls.model import spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.implied import is_unset
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.refs.references import indices_of, referring_fields
from mdl_ls.model.soundness import is_sound
from mdl_ls.schema import FILE, KINDS, TRACK, Space
from mdl_ls.schema.materials import MATERIALS, TEXTURE_ANIMS

RESOURCES = (Space.MATERIAL, Space.TEXTURE_ANIM, Space.TEXTURE, Space.GLOBAL_SEQUENCE)
"""Each can use only those after it."""

Use = tuple[Space, int]
Uses = frozenset[Use]


_SPACES_USED = {kind: [space for space in RESOURCES if referring_fields(kind, space)] for kind in KINDS}


def uses_in(block: Entity) -> Uses:
    """The resources that a block refers to."""
    found: list[Use] = []
    for entity in block.walk():
        # Spares thousands of tracks a closer look.
        if _SPACES_USED[entity.kind] and (entity.kind is not TRACK or "GlobalSeqId" in entity.items):
            for space in _SPACES_USED[entity.kind]:
                for index in indices_of(entity, space):
                    found.append((space, index))
    return frozenset(found)


def _uses_of_each(block: Entity) -> tuple[Uses, ...]:
    return tuple(map(uses_in, block.children))


_by_materials = fact(MATERIALS)(_uses_of_each)
_by_texture_anims = fact(TEXTURE_ANIMS)(_uses_of_each)
_by_others = fact(*(f.kind for f in FILE.members if f.kind and f.kind not in (MATERIALS, TEXTURE_ANIMS)))(uses_in)


class Unused(NamedTuple):
    space: Space
    number: int
    is_named: bool
    """Something refers to it, but only something unused."""
    may_be_meant: bool
    """Some reference into its space names nothing, and may be meant for it."""


@derived(_by_others, _by_materials, _by_texture_anims, *(spaces.SIZES[space] for space in RESOURCES))
def _unused(
    by_others: tuple[Uses, ...],
    by_materials: tuple[tuple[Uses, ...], ...],
    by_texture_anims: tuple[tuple[Uses, ...], ...],
    *sizes: int | None,
) -> tuple[Unused, ...]:
    used = set[Use]().union(*by_others)
    named = set(used)
    for space, lists in ((Space.MATERIAL, by_materials), (Space.TEXTURE_ANIM, by_texture_anims)):
        for index, uses in enumerate(chain.from_iterable(lists)):
            named |= uses
            if (space, index) in used:
                used |= uses
    size_of = {space: size or 0 for space, size in zip(RESOURCES, sizes, strict=True)}
    dangling = {space for space, index in named if not 0 <= index < size_of[space] and not is_unset(index)}
    if Space.MATERIAL in dangling:
        dangling.update(RESOURCES)
    return tuple(
        Unused(space, index, (space, index) in named, space in dangling)
        for space in RESOURCES
        for index in range(size_of[space])
        if (space, index) not in used
    )


@derived(_unused, is_sound)
def unused(found: tuple[Unused, ...], sound: bool) -> tuple[Unused, ...]:
    """Nothing while a part that cannot be read may hold a reference."""
    return found if sound else ()
