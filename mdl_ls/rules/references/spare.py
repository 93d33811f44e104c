"""Textures, materials, texture animations and global sequences that the model could do without."""

from collections.abc import Hashable, Iterator
from functools import partial

from mdl_ls.model import Entity, Model, fact, spaces
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.mdx_text.mdx_strings import stored_string
from mdl_ls.model.refs import usage
from mdl_ls.model.refs.usage import Unused
from mdl_ls.model.soundness import is_sound
from mdl_ls.ops.remove_unused import merge, remove_unused
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule
from mdl_ls.rules.engine.helpers import deleting
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema import Space
from mdl_ls.schema.materials import MATERIALS, TEXTURES
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span

UNUSED_RESOURCE = Rule(
    "unused-resource",
    Severity.HINT,
    """Nothing uses a texture, material, texture animation or global sequence, or only something unused does.

    It only adds to the size of the model. It is never deleted with the safe fixes, since it may be newly added. While
    some reference names a missing one, the others of that kind are not reported.
    """,
    unnecessary=True,
)
DUPLICATE_RESOURCE = Rule(
    "duplicate-resource",
    Severity.HINT,
    """Two textures, or two materials, are the same.

    One could serve for both, which only saves some size.
    """,
)

_MOST_FINDINGS = 200
"""For each rule. They are all placed again after an edit to the list that they are in."""


def _span(space: Space, index: int, model: Model) -> Span:
    return spaces.members(model, space)[index].name_span()


def _rest(number: int, total: int) -> str:
    return f" (and {total - number:,} more)" if total > number == _MOST_FINDINGS else ""


def report_unused(model: Model, shown: list[Unused], unused: tuple[Unused, ...]) -> Iterator[Report]:
    everything = Fix("Delete everything unused", remove_unused, exclusive=True) if len(unused) > 1 else None
    for number, (space, index, is_named, _) in enumerate(shown[:_MOST_FINDINGS], start=1):
        fault = "is used only by something unused" if is_named else "is not used"
        yield UNUSED_RESOURCE.at(
            _span(space, index, model),
            f"{space.value} {index} {fault}{_rest(number, len(shown))}",
            None if is_named else deleting(f"Delete unused {space.value}", space, index),
            everything,
        )


@checks_model(usage.unused)
def unused_resources(model: Model, unused: tuple[Unused, ...]) -> Iterator[Report]:
    return report_unused(model, [member for member in unused if not member.may_be_meant], unused)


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


@fact(MATERIALS)
def _materials(block: Entity) -> tuple[Hashable, ...]:
    texts = [b"".join([leaf.text for leaf in material.block.leaves()]) for material in block.children]
    return tuple([text.translate(None, b" \t\r\n") for text in texts])


@checks_model(_textures, _materials, usage.unused, is_sound)
def duplicate_resources(
    model: Model,
    textures: tuple[tuple[Hashable, ...], ...],
    materials: tuple[tuple[Hashable, ...], ...],
    unused: tuple[Unused, ...],
    sound: bool,
) -> Iterator[Report]:
    if not sound:
        return
    idle = {(member.space, member.number) for member in unused}
    copies = []
    for space, lists in ((Space.TEXTURE, textures), (Space.MATERIAL, materials)):
        first: dict[Hashable, int] = {}
        for index, content in enumerate([content for block in lists for content in block]):
            if (space, index) not in idle and first.setdefault(content, index) != index:
                copies.append((space, index, first[content]))
    for number, (space, index, original) in enumerate(copies[:_MOST_FINDINGS], start=1):
        noun = space.value
        yield DUPLICATE_RESOURCE.at(
            _span(space, index, model),
            f"{noun} {index} is the same as {noun} {original}{_rest(number, len(copies))}",
            Related(f"{noun} {original}", partial(_span, space, original)),
            Fix(
                f"Use {noun} {original}, and delete this one",
                partial(merge, space=space, copy=index, original=original),
                exclusive=True,
            ),
        )
