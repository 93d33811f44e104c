"""Textures, materials, texture animations and global sequences that the model could do without."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TypeVar

from mdl_ls.edits.passes import Passes
from mdl_ls.model import Model, spaces
from mdl_ls.model.refs import usage
from mdl_ls.model.refs.copies import Copy, copies
from mdl_ls.model.refs.usage import Unused
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Fix, Mention, Related, Report, Rule, Together
from mdl_ls.rules.engine.helpers import deleting
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.schema import Space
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

T = TypeVar("T")

_MOST_FINDINGS = 200
"""For each rule. They are all placed again after an edit to the list that they are in."""


def _span(space: Space, index: int, model: Model) -> Span:
    return spaces.members(model, space)[index].name_span()


def _limited(model: Model, found: list[T]) -> Iterator[tuple[T, str]]:
    """Each with the end of its message, which for the last counts those left out."""
    kept = found if model[inputs.EXHAUSTIVE] else found[:_MOST_FINDINGS]
    for number, each in enumerate(kept, start=1):
        yield each, f" (and {len(found) - number:,} more)" if len(found) > number == len(kept) else ""


def _without_unused(model: Model) -> Passes:
    from mdl_ls.ops.remove_unused import remove_unused  # A check need not wait for this import.

    return remove_unused(model)


def _merged(model: Model, space: Space, pairs: Iterable[tuple[int, int]]) -> Passes:
    from mdl_ls.ops.remove_unused import merge

    return merge(model, space, pairs)


def report_unused(model: Model, shown: list[Unused], unused: tuple[Unused, ...]) -> Iterator[Report]:
    everything = (
        Fix("Delete everything unused", _without_unused, exclusive=True, sweeping=True) if len(unused) > 1 else None
    )
    for (space, index, is_named, _), rest in _limited(model, shown):
        fault = "is used only by something unused" if is_named else "is not used"
        yield UNUSED_RESOURCE.at(
            _span(space, index, model),
            f"{space.value} {index} {fault}{rest}",
            Mention(space, index),
            None if is_named else deleting(f"Delete unused {space.value} {index}", space, index),
            everything,
        )


@checks_model(usage.unused).only_for(UNUSED_RESOURCE)
def unused_resources(model: Model, unused: tuple[Unused, ...]) -> Iterator[Report]:
    return report_unused(model, [member for member in unused if not member.may_be_meant], unused)


@checks_model(copies).only_for(DUPLICATE_RESOURCE)
def duplicate_resources(model: Model, found: tuple[Copy, ...]) -> Iterator[Report]:
    shown = [copy for copy in found if copy.space in (Space.TEXTURE, Space.MATERIAL)]
    for (space, index, original), rest in _limited(model, shown):
        noun = space.value
        yield DUPLICATE_RESOURCE.at(
            _span(space, index, model),
            f"{noun} {index} is the same as {noun} {original}{rest}",
            Mention(space, original),
            Related(f"{noun} {original}", partial(_span, space, original)),
            Fix(
                f"Use {noun} {original}, and delete this one",
                Together(_merged, ((index, original),), (space,)),
                exclusive=True,
            ),
        )
