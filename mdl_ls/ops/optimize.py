"""Makes a model smaller after deflate, without changing what it shows or within a tolerance."""

from collections.abc import Callable, Iterator
from typing import Annotated

import numpy as np

from mdl_ls import progress
from mdl_ls.edits.passes import Passes
from mdl_ls.edits.renumber import renumber
from mdl_ls.model import Model
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.refs.copies import copies
from mdl_ls.model.refs.usage import RESOURCES
from mdl_ls.ops.engine import Arg, Cursor, Operation, Prompt, Result
from mdl_ls.ops.remove_unused import remove_unused
from mdl_ls.ops.shrinking.approximation import Approximation
from mdl_ls.ops.shrinking.ledger import Ledger
from mdl_ls.ops.shrinking.replay import farthest_move
from mdl_ls.ops.shrinking.spare_geometry import drop_spare_geometry
from mdl_ls.ops.shrinking.spare_keys import without_needless, without_unplayed
from mdl_ls.ops.shrinking.vertex_order import reordered_vertices
from mdl_ls.schema.header import MODEL
from mdl_ls.wording import counted

_ROUNDING = "rounding"
_TEXT_WOULD_GROW = (
    "rounding would make the MDL text larger, so the tolerance was not used; "
    "write an MDX with `--output NAME.mdx`, or convert the model first"
)


def _drop_unplayed_keys(passes: Passes) -> None:
    passes.add(without_unplayed(passes.model))


def _drop_needless_keys(passes: Passes) -> None:
    while edits := list(without_needless(passes.model)):
        passes.add(edits)


def _drop_spare_resources(passes: Passes) -> None:
    # Materials become the same once their textures are, so those go first.
    for space in reversed(RESOURCES):
        found = [copy for copy in passes.model[copies] if copy.space is space]
        if found:
            passes.add(renumber(passes.model, space, {copy.number: copy.original for copy in found}))
    passes.add(remove_unused(passes.model))


def _has_unknown_chunk(model: Model) -> bool:
    return any(item.name == "chunk" for item in mdx_comments.all_items(model.tree))


def _lossless_steps(model: Model) -> dict[str, Callable[[Passes], None]]:
    steps: dict[str, Callable[[Passes], None]] = {
        "keys that never play": _drop_unplayed_keys,
        "keys that change nothing": _drop_needless_keys,
    }
    if not _has_unknown_chunk(model):
        steps["unused and repeated resources"] = _drop_spare_resources
        steps["unused and equal vertices, and faces without area"] = drop_spare_geometry
    return steps


def _tidy(ledger: Ledger) -> None:
    """Until nothing more can go, since each step may open the way for another."""
    steps = list(_lossless_steps(ledger.passes.model).items())
    unchanged = turn = 0
    while unchanged < len(steps):
        kind, step = steps[turn % len(steps)]
        with progress.stage(turn / (turn + 3), (turn + 1) / (turn + 4)):
            unchanged = 1 if ledger.enter(kind, step) else unchanged + 1
        turn += 1


def _approximated(exact: Ledger, tolerance: float) -> tuple[Ledger | None, str]:
    """With what the user should know."""
    ledger, model = exact.branch(), exact.passes.model
    with progress.stage(0, 0.35):
        plan = Approximation(model, tolerance)
    with progress.stage(0.35, 0.6):
        ledger.enter("keys that interpolation replaces", lambda passes: passes.add(plan.dropped_keys()))
        ledger.enter(_ROUNDING, lambda passes: passes.add(plan.rounded_numbers(passes.model)))
    if ledger.passes.model is model:
        return None, "the numbers are round already, so the tolerance was not used"
    with progress.stage(0.6, 0.8):
        farthest = farthest_move(model, ledger.passes.model)
    if farthest > tolerance:
        return None, "the tolerance is too fine for this model's numbers, and was not used"
    tidied = ledger.branch()
    with progress.stage(0.8, 0.9):
        _tidy(tidied)
    # What rounding has made equal is its saving.
    tidied.saved = ledger.saved
    tidied.saved[_ROUNDING] += ledger.deflated - tidied.deflated
    if not _has_unknown_chunk(model):
        reordered = tidied.branch()
        with progress.stage(0.9, 1):
            reordered.enter("the order of vertices", lambda passes: passes.add(reordered_vertices(passes.model)))
        tidied = reordered if reordered.deflated < tidied.deflated else tidied
    return tidied, f"played against the original, nothing was seen to move more than {farthest:.3g} units"


def _summary(before: Ledger, after: Ledger) -> str:
    return (
        f"{before.deflated:,} to {after.deflated:,} bytes after deflate ({after.deflated / before.deflated:.0%}), "
        f"{before.size:,} to {after.size:,} as {'MDX' if before.is_binary else 'text'}"
    )


def _saving(kind: str, count: int) -> str:
    """Deflate can take a few bytes more for less data."""
    return f"{'a loss of ' if count < 0 else ''}{counted(abs(count), 'byte')} from {kind}"


class Optimize(Operation, frozen=True):
    """Make the model smaller in a map.

    Without a tolerance nothing that can be seen changes. It drops keys that never play or that change nothing, unused
    and repeated resources, unused and equal vertices, and faces without area. Nodes and sequences stay.

    With a tolerance it also drops keys that interpolation can replace, and rounds numbers so that they compress. The
    result is never larger after deflate, and a second run changes nothing.
    """

    tolerance: Annotated[
        float | None,
        Arg(
            "How far any vertex, attachment or emitter may move. A footman is about 100 tall; try 0.1.", metavar="UNITS"
        ),
    ] = None

    cost = 40

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        if cursor.heading and cursor.heading.kind is MODEL:
            yield Prompt("Optimize the model...", {}, cls.unfit(cursor.model))

    def obstacle(self, model: Model) -> str | None:
        return "the tolerance cannot be below 0" if (self.tolerance or 0) < 0 else None

    def edits(self, model: Model) -> Result:
        with np.errstate(all="ignore"):
            original = Ledger(model)
            exact, notes = original.branch(), []
            with progress.stage(0, 0.25 if self.tolerance else 1):
                _tidy(exact)
            best = exact if exact.is_no_larger_than(original) else original
            if self.tolerance:
                with progress.stage(0.25, 1):
                    rough, note = _approximated(exact, self.tolerance)
                if rough and rough.is_no_larger_than(best):
                    best = rough
                elif rough and rough.deflated <= best.deflated:
                    note = _TEXT_WOULD_GROW
                elif rough:
                    note = "rounding would make this file larger, so the tolerance was not used"
                notes.append(note)
        if _has_unknown_chunk(model):
            notes.append("resources and vertices were kept, since a chunk of unknown meaning may go by their numbers")
        savings = [_saving(kind, count) for kind, count in best.saved.items() if count]
        return Result(best.passes, _summary(original, best), [*savings, *notes])
