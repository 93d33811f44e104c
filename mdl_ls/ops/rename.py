"""Renames a block. Nothing refers to a name in earnest, but comments repeat it and Popcorn guides list sequences."""

import re
from collections.abc import Iterator

from mdl_ls.edits import mdx_items, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.name_comments import renamed_in_comments
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.mdx_text import mdx_strings
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.refs.references import references_under
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import timeline
from mdl_ls.schema import Space, emitters, geometry
from mdl_ls.schema.types import NAME_BYTES, PATH_BYTES
from mdl_ls.syntax import Comment, Span


def name_span(entity: Entity) -> Span:
    """Within the quotes."""
    segment, start, end = entity.arg_span(entity.head)
    return Span(segment, start + 1, end - 1)


def rename(model: Model, entity: Entity, new: bytes) -> list[Edit]:
    if not new.strip():
        raise MdlError("a name cannot be empty")
    if re.search(rb'["\0-\x1f]', new):
        raise MdlError('a name cannot hold `"`, a line break or another control character')
    old, space = entity.name or b"", entity.field.defines
    edits, stored, written = [], new, new
    if escaped := items_of(entity.segment, entity.head).get("escaped"):
        # The editor offers the old name to be edited, and the escapes that are left of it are still escapes.
        written = mdx_strings.escaping_percents(new, kept_from=old)
        stored = mdx_strings.stored(written, ["escaped"])
        if stored == new:
            written = new
            edits.append(mdx_items.remove_item(escaped))
    if len(stored) > NAME_BYTES:
        raise MdlError(f"this name takes {len(stored):,} bytes, and a model has room for {NAME_BYTES}")
    edits.append(Edit(name_span(entity), written))
    if space:
        spans = _comments_on(model, entity, space)
        edits += {edit for span in spans for edit in renamed_in_comments(span, old, written)}
    if space is Space.SEQUENCE:
        edits += _in_guides(model, entity, new)
    return edits


def _comments_on(model: Model, entity: Entity, space: Space) -> Iterator[Span]:
    """Where a comment with this name must mean this block: anywhere, unless another block has the name too."""
    index, name = spaces.index_of(model, space, Target(entity)), (entity.name or b"").strip()
    named = [target.owner for kind in (Space.NODE, Space.SEQUENCE) for target in spaces.members(model, kind)]
    named += model.blocks()
    if name and all(other is entity or (other.name or b"").strip() != name for other in named):
        for segment in model.tree.segments:
            for leaf, start in zip(segment.leaves, segment.offsets, strict=False):
                if (type(leaf) is Comment or not leaf.plain) and name in leaf.text:
                    yield Span(segment, start, start + len(leaf.text))
        return
    yield splice.whole_span(entity, entity.head)
    for root in model.roots if space is Space.NODE else ():
        for found in references_under(root, space):
            if found.statement and index in found.indices:
                yield splice.whole_span(found.entity, found.statement)
    for geoset in model.blocks(geometry.GEOSET) if space is Space.SEQUENCE else ():
        for extent in geoset.all("Anim")[index : index + 1]:
            yield splice.whole_span(geoset, extent.head if isinstance(extent, Entity) else extent)


def _in_guides(model: Model, sequence: Entity, new: bytes) -> Iterator[Edit]:
    """An entry such as `Death=off` stays while it may still mean some sequence."""
    old = sequence.label.strip().lower()
    names = [other.name.strip().lower() for other in model[timeline.sequences]]
    if (
        sum(name.startswith(old) for name in names) > 1
        or new.decode().lower().startswith(old)
        or re.search(b"[,=]", new)
    ):
        return
    entry = re.compile(rb'([",]\s*+)%b(?=\s*+=)' % re.escape((sequence.name or b"").strip()), re.IGNORECASE)
    for emitter in model.blocks(emitters.POPCORN_EMITTER):
        if line := emitter.statement("AnimVisibilityGuide"):
            name = mdx_strings.escaping_percents(new) if "escaped" in items_of(emitter.segment, line) else new
            text = entry.sub(rb"\g<1>" + name.replace(b"\\", rb"\\"), line.args[0])
            if len(text) - 2 > max(PATH_BYTES, len(line.args[0]) - 2):
                raise MdlError(f"with this name an `AnimVisibilityGuide` would pass its limit of {PATH_BYTES} bytes")
            if text != line.args[0]:
                yield Edit(emitter.arg_span(line), text)
