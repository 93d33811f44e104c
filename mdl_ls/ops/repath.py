"""Replaces the start of the paths that a model names."""

import re
from collections.abc import Iterator
from typing import Annotated

from mdl_ls.edits import Edit, mdx_items
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.describe import described
from mdl_ls.model.mdx_text import mdx_strings
from mdl_ls.model.mdx_text.mdx_comments import items_of
from mdl_ls.ops.engine import Arg, Cursor, Operation, Prompt, Result
from mdl_ls.schema import FILE, KINDS
from mdl_ls.schema.materials import TEXTURES
from mdl_ls.schema.types import PATH_BYTES
from mdl_ls.syntax import Statement, decode
from mdl_ls.wording import counted

_FIELDS = {kind: name for kind in KINDS for name in ("Image", "Path", "AnimationFile") if name in kind.fields}
_HOLDERS = tuple(
    field.kind
    for field in FILE.members
    if field.kind and (field.kind in _FIELDS or any(inner.kind in _FIELDS for inner in field.kind.members))
)


def _paths(model: Model) -> Iterator[tuple[Entity, Statement, bytes]]:
    """Each as MDX stores it. An empty one, as of a replaceable texture, names no file."""
    for entity in [entity for block in model.blocks(*_HOLDERS) for entity in block.walk() if entity.kind in _FIELDS]:
        for line in entity.all(_FIELDS[entity.kind]):
            if isinstance(line, Statement) and (path := mdx_strings.stored_string(entity.segment, line)):
                yield entity, line, path


def _first_folder(model: Model, _: object) -> str | None:
    folders = (re.match(rb".*[\\/]", path) for _, _, path in _paths(model))
    return next((decode(folder[0]) for folder in folders if folder), None)


def _written(owner: Entity, line: Statement, path: bytes) -> Iterator[Edit]:
    if escaped := items_of(owner.segment, line).get("escaped"):
        path, needed = mdx_strings.shown(path)
        if not needed:
            yield mdx_items.remove_item(escaped)
    yield Edit(owner.arg_span(line), b'"%b"' % path)


class Repath(Operation, frozen=True):
    """Replace the start of texture and model paths.

    The start matches in any case and with either slash. The paths of attachments, emitted models, Popcorn effects and
    FaceFX files count too. No file is moved.
    """

    old: Annotated[
        str, Arg("The start to replace. If it is empty, every path gets the new one.", suggest=_first_folder)
    ]
    new: Annotated[str, Arg("What to put in its place, which may be nothing.")]

    def obstacle(self, model: Model) -> str | None:
        if re.search(r'["\0-\x1f]', self.new):
            return 'a path cannot hold `"`, a line break or another control character'
        return None

    def edits(self, model: Model) -> Result:
        start = re.compile(r"[\\/]".join(map(re.escape, re.split(r"[\\/]", self.old))), re.IGNORECASE)
        edits, count = list[Edit](), 0
        for owner, line, old in _paths(model):
            text = old.decode(errors="surrogateescape")
            match = start.match(text)
            if not match or match[0] == self.new:
                continue
            new = (self.new + text[match.end() :]).encode(errors="surrogateescape")
            if not 0 < len(new) <= PATH_BYTES:
                what = described(model, owner if owner.top.kind is TEXTURES else owner.top)
                fault = f"take {len(new):,} bytes, and a model has room for {PATH_BYTES}" if new else "be empty"
                raise MdlError(f"the path of {what} would {fault}")
            edits += _written(owner, line, new)
            count += 1
        return Result(edits, f"changed {counted(count, 'path')}")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        block, line = cursor.block, cursor.line
        is_on_path = block and line and line.name in ("Image", "Path") and block.kind in _FIELDS
        if is_on_path or (cursor.heading and cursor.heading.kind is TEXTURES):
            yield Prompt("Replace the start of paths...", {})
