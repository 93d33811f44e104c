"""Renames a block. Nothing refers to a name in earnest, but comments repeat it and Popcorn guides list sequences."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from mdl_ls.edits import mdx_items, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.name_comments import renamed_in_comments
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.mdx_text import mdx_strings
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.model.refs.references import references_under
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import timeline
from mdl_ls.ops.engine import NODES, SEQUENCES, Arg, Operation, Result, Things, Which
from mdl_ls.schema import Space, emitters, geometry, nodes
from mdl_ls.schema.types import NAME_BYTES, PATH_BYTES
from mdl_ls.syntax import Comment, Span


def name_span(entity: Entity) -> Span:
    """Within the quotes."""
    segment, start, end = entity.arg_span(entity.head)
    return Span(segment, start + 1, end - 1)


def fault_in_name(name: bytes) -> str | None:
    """Why a block cannot be called this."""
    return _fault_in_spelling(name) or _fault_in_length(name)


def _fault_in_spelling(name: bytes) -> str | None:
    if not name.strip():
        return "a name cannot be empty"
    if re.search(rb'["\0-\x1f]', name):
        return 'a name cannot hold `"`, a line break or another control character'
    return None


def _fault_in_length(stored: bytes) -> str | None:
    if len(stored) > NAME_BYTES:
        return f"this name takes {len(stored):,} bytes, and a model has room for {NAME_BYTES}"
    return None


def rename_in_place(entity: Entity, new: bytes) -> list[Edit]:
    """Only in its heading. The last edit writes the name."""
    if fault := _fault_in_spelling(new):
        raise MdlError(fault)
    old = entity.name or b""
    edits, stored, written = [], new, new
    if escaped := items_of(entity.segment, entity.head).get("escaped"):
        # The editor offers the old name to be edited, and the escapes that are left of it are still escapes.
        written = mdx_strings.escaping_percents(new, kept_from=old)
        stored = mdx_strings.stored(written, ["escaped"])
        if stored == new:
            written = new
            edits.append(mdx_items.remove_item(escaped))
    if fault := _fault_in_length(stored):
        raise MdlError(fault)
    return [*edits, Edit(name_span(entity), written)]


def rename(model: Model, entity: Entity, new: bytes) -> list[Edit]:
    edits = rename_in_place(entity, new)
    old, written, space = entity.name or b"", edits[-1].text, entity.field.defines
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
    if space is Space.NODE:
        for root in model.roots:
            for found in references_under(root, space):
                if found.statement and index in found.indices:
                    yield splice.whole_span(found.entity, found.statement)
    if space is Space.SEQUENCE:
        for geoset in model.blocks(geometry.GEOSET):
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


class _Cameras(Things):
    noun = "camera"

    def targets(self, model: Model) -> list[Target]:
        return [Target(camera) for camera in model.blocks(nodes.CAMERA)]


_NAMED = {"node": NODES, "sequence": SEQUENCES, "camera": _Cameras()}


def _named_by(model: Model, given: Mapping[str, Any]) -> Entity:
    [target] = [things.find(model, given[name]) for name, things in _NAMED.items() if given.get(name) is not None]
    return target.owner


class Rename(Operation, frozen=True, kw_only=True):
    """Rename a node, a sequence or a camera.

    Comments that repeat the name follow, and so does a sequence's entry in an `AnimVisibilityGuide`.
    """

    one_of = tuple(_NAMED)
    node: Annotated[Which | None, Arg("The node.", NODES)] = None
    sequence: Annotated[Which | None, Arg("The sequence.", SEQUENCES)] = None
    camera: Annotated[Which | None, Arg("The camera.", _NAMED["camera"])] = None
    name: Annotated[str, Arg("The new name.", suggest=lambda model, given: _named_by(model, given).label)]

    def edits(self, model: Model) -> Result:
        entity = _named_by(model, {name: getattr(self, name) for name in _NAMED})
        if entity.name is None:
            raise MdlError(f"{described(model, entity)} has no name in quotes")
        edits = rename(model, entity, self.name.encode())
        return Result(edits, f'renamed {described(model, entity)} to "{self.name}"')
