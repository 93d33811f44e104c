"""A line that is given twice converts only while its copies agree, and edits write to the first."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit, resolve
from mdl_ls.formatter import Change
from mdl_ls.model import Entity, Model
from mdl_ls.syntax import Statement, to_float


def agree(first: Statement, second: Statement) -> bool:
    """Whether two lines of one field give the same value, however it is spelled."""
    if any(shape in line.shape for shape in "sw" for line in (first, second)):
        return first.args == second.args
    return [*map(to_float, first.args)] == [*map(to_float, second.args)]


def _equal_copies(root: Entity) -> Iterator[tuple[Entity, Statement, Statement]]:
    """A block, the first line of one of its fields, and a later one that says the same."""
    for entity in root.walk():
        for name in entity.repeats:
            field = entity.kind.fields[name]
            if not field.repeats and field.slot is None:  # One writer gives each of a layer's textures slot 0.
                lines = [line for line in entity.all(name) if isinstance(line, Statement)]
                yield from ((entity, lines[0], line) for line in lines[1:] if agree(lines[0], line))


def _reaches(changes: list[Change], start: int, end: int) -> bool:
    index = bisect_right(changes, start, key=attrgetter("end"))
    return index < len(changes) and changes[index].start < end


def with_stale_copies_gone(model: Model, changes: list[Change]) -> list[Change]:
    """The changes, and for each line that they alter or delete, the removal of the copies that they overlook."""
    tree, removals = model.tree, list[Edit]()
    for index in {tree.segment_index(change.start) for change in changes}:
        for entity, first, copy in _equal_copies(model.roots[index]):
            line = splice.whole_span(entity, copy)
            if _reaches(changes, *tree.range(entity.span(first))) and not _reaches(changes, *tree.range(line)):
                has_comment = bool(splice.comments_in(line))
                removals.append(Edit(entity.span(copy), b"") if has_comment else splice.delete(model, entity, copy))
    return resolve(tree, [*changes, *removals]) if removals else changes
