"""The `Num...` lines of `Model`."""

from collections import Counter
from collections.abc import Iterator

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Model
from mdl_ls.schema.header import MODEL

_COUNTS = [field for field in MODEL.members if field.counts]
_NEVER_ADDED = ("NumMeshes", "NumCollisionShapes", "NumSoundEmitters")


def recounted(model: Model, before: Counter[str], after: Counter[str]) -> Iterator[Edit]:
    """Mends the lines for the keywords of which there are now more or fewer blocks.

    Blizzard's tools leave out a count only when it is 0, and others leave out all of them. Each way is kept.
    """
    for header in model.blocks(MODEL):
        counted = {field.counts for field in _COUNTS if header.statement(field.name)}
        for field in _COUNTS:
            assert field.counts
            old, new, line = before[field.counts], after[field.counts], header.statement(field.name)
            is_lacking = bool(counted) and field.counts not in counted and field.name not in _NEVER_ADDED
            if line and old and not new:
                yield splice.delete(model, header, line)
            elif (line and new != old) or (is_lacking and new > old):
                yield splice.set_field(model, header, field.name, b"%d" % new)
