"""Which textures, materials, texture animations and global sequences the model uses."""

from itertools import chain
from typing import NamedTuple

from mdl_ls.model import spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import derived, fact
from mdl_ls.model.references import is_unset, references_in
from mdl_ls.model.soundness import is_sound
from mdl_ls.schema import FILE, KINDS, Kind, Space
from mdl_ls.schema.materials import MATERIALS, TEXTURE_ANIMS
from mdl_ls.syntax import Statement

RESOURCES = (Space.MATERIAL, Space.TEXTURE_ANIM, Space.TEXTURE, Space.GLOBAL_SEQUENCE)
"""Each can use only those after it."""

Use = tuple[Space, int]
Uses = frozenset[Use]


def _references(kind: Kind) -> list[tuple[str, Space]]:
    return [(field.name, field.ref) for field in kind.members if field.ref and field.ref in RESOURCES]


_REFERENCES = {kind: _references(kind) for kind in KINDS}
# Writers leave out a line whose value is 0, so what lacks one of these may mean the first member.
_IMPLIED = ("MaterialID", "TextureID")


def _uses(block: Entity) -> Uses:
    found: list[Use] = []
    for entity in block.walk():
        for name, space in _REFERENCES[entity.kind]:
            item = entity.items.get(name)
            if item is None:
                if name in _IMPLIED:
                    found.append((space, 0))
            elif type(item) is Statement and name not in entity.repeats:
                found.append((space, int(item.args[0])))
            else:
                found += [(space, int(index)) for refs in references_in(entity, space) for index in set(refs.indices)]
    return frozenset(found)


def _uses_of_each(block: Entity) -> tuple[Uses, ...]:
    return tuple(map(_uses, block.children))


_by_materials = fact(MATERIALS)(_uses_of_each)
_by_texture_anims = fact(TEXTURE_ANIMS)(_uses_of_each)
_by_others = fact(*(f.kind for f in FILE.members if f.kind and f.kind not in (MATERIALS, TEXTURE_ANIMS)))(_uses)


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
