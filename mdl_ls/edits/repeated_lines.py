"""A line that is given twice converts only while its copies agree, and edits write to the first."""

from collections.abc import Iterator

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.queries import fact
from mdl_ls.schema import FILE
from mdl_ls.syntax import Statement

_Line = tuple[str, str, tuple[bytes, ...]]


def _copies(root: Entity) -> Iterator[tuple[Entity, Statement, Statement]]:
    """A block, the first line of one of its fields, and a later one."""
    for entity in root.walk():
        for name in entity.repeats:
            field, firsts = entity.kind.fields[name], dict[int | None, Statement]()
            for line in () if field.repeats else entity.all(name):
                if isinstance(line, Statement):
                    first = firsts.setdefault(implied.slot_of(field, line), line)
                    if first is not line:
                        yield entity, first, line


def _identity(entity: Entity, line: Statement) -> _Line:
    return entity.kind.name, line.name, tuple(line.args)


@fact(FILE)
def _agreeing(root: Entity) -> tuple[_Line, ...]:
    return tuple([_identity(entity, copy) for entity, first, copy in _copies(root) if copy.args == first.args])


def copies_kept_equal(before: Model, after: Model) -> Iterator[Edit]:
    """Edits to `after`, for each copy that agreed with its first line and has been left behind."""
    if agreed := {line for lines in before[_agreeing] for line in lines}:
        for root in after.roots:
            for entity, first, copy in _copies(root):
                if copy.args != first.args and _identity(entity, copy) in agreed:
                    yield Edit(entity.value_span(copy), splice.text_of(entity.value_span(first)))
