"""What many checks share: finding the blocks behind the values of a fact, and the fixes that delete."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from mdl_ls.edits import Change, splice
from mdl_ls.model import Entity, Fact, Model, derived, spaces
from mdl_ls.rules.engine.base import Fix, Related, Report, Together
from mdl_ls.schema import Kind, Space
from mdl_ls.schema.header import MODEL
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span

T = TypeVar("T")

_MOST_RELATED = 20


@derived(spaces.block_counts)
def header_kind(counts: Counter[str]) -> Kind | None:
    """The block on which to say what the model lacks. None for a fragment."""
    return MODEL if counts["Model"] else None


def flagged(model: Model, fact: Fact[Any], values: Sequence[T | None]) -> Iterator[tuple[int, Entity, T]]:
    """The position, block and value of each value that is true."""
    for position, value in enumerate(values):
        if value:
            yield position, model.blocks(*fact.kinds)[position], value


def as_information(reports: Iterable[Report]) -> Iterator[Report]:
    """For the harmless cases of a fault."""
    return (replace(report, severity=Severity.INFO) for report in reports)


def field_span(block: Entity, name: str) -> Span:
    """A field's fixed value, or the block's keyword if it has none."""
    statement = block.statement(name)
    return block.value_span(statement) if statement else block.name_span()


def _found_again(kinds: tuple[Kind, ...], position: int, name: str, model: Model) -> Span:
    return field_span(model.blocks(*kinds)[position], name)


def pointing_at(message: str, kinds: tuple[Kind, ...], positions: Sequence[int], name: str = "") -> list[Related]:
    """The first few of some top-level blocks, or one field of each."""
    return [Related(message, partial(_found_again, kinds, position, name)) for position in positions[:_MOST_RELATED]]


def _deleted(model: Model, space: Space, indices: Sequence[int]) -> list[Change]:
    from mdl_ls.ops.delete_blocks import deletion  # A check need not wait for this import.

    return deletion(space, *indices).changes(model)


def deleting(title: str, space: Space, index: int) -> Fix:
    return Fix(title, Together(_deleted, (index,), (space,)), exclusive=True)


def removing(title: str, owner: Entity, *items: splice.Item) -> Fix:
    """Deletes items that nothing refers to, in the block of the report itself."""
    return Fix(title, lambda model: [splice.delete(model, owner, item) for item in items])
