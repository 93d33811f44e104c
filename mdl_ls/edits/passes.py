"""Edits that are simplest in several rounds, each on the result of the last."""

from collections.abc import Callable, Iterable

from mdl_ls.edits.changes import Edit, apply, compose, resolve
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.syntax import Span, parse


def in_passes(model: Model, *steps: Callable[[Model], Iterable[Edit]]) -> list[Edit]:
    """One set of edits to `model` that does all the steps."""
    current, data, total = model, model.tree.to_bytes(), list[Change]()
    for index, step in enumerate(steps, start=1):
        changes = resolve(current.tree, step(current))
        total = compose(total, data, changes)
        if changes and index < len(steps):
            data = apply(data, changes)
            current = Model(parse(data), given=model.given)
    # Offsets in the first segment are offsets in the file, also past that segment's end.
    return [Edit(Span(model.tree.segments[0], start, end), text) for start, end, text in total]
