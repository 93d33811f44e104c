"""Changes within one track."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.keys import spelled
from mdl_ls.model import Entity, Model, Oddity
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.schema.types import QUATERNION
from mdl_ls.syntax import Rows, Span, Statement, to_float, tokenize
from mdl_ls.syntax.tokens import NUMBERS
from mdl_ls.wording import short

CURVED = ("Hermite", "Bezier")


def value_in(track: Entity, key: Span) -> bytes:
    """The value of a key as it is spelled, from one of `layout.row_spans`."""
    numbers = [token.text for token in tokenize(splice.text_of(key)) if token.kind in NUMBERS]
    return spelled(track.field, numbers[1 : 1 + (track.field.type.width or 1)])


def _flat_tangent(track: Entity, value: bytes) -> bytes:
    """The tangent with which a curve comes to rest at this value."""
    if track.choice("interpolation") == "Hermite" and track.field.type is not QUATERNION:
        return spelled(track.field, [b"0"] * (track.field.type.width or 1))
    return value


def insert_keys(model: Model, track: Entity, values: Mapping[int, bytes | None]) -> Iterator[Edit]:
    """Adds keys, by their times, to a track that is in order. None repeats the value of the next key."""
    spans, times = splice.row_spans(track), sorted(values)
    for time, position in zip(times, decoding.times(track).searchsorted(times).tolist(), strict=True):
        value = values[time] or value_in(track, spans[position])
        text = b"%d: %b," % (time, value)
        if track.choice("interpolation") in CURVED:
            text += b" InTan %b, OutTan %b," % ((_flat_tangent(track, value),) * 2)
        at = spans[position].start if position < len(spans) else spans[-1].end
        yield Edit(Span(track.segment, at, at), splice.laid_out(model, track, text))
    yield from splice.set_counts(track, len(spans) + len(times))


def sort_keys(model: Model, track: Entity) -> list[Edit]:
    return splice.reorder(model, splice.row_spans(track), np.argsort(decoding.times(track), kind="stable").tolist())


def change_values(track: Entity, keys: Iterable[int], change: Callable[[list[float]], list[float]]) -> Iterator[Edit]:
    """Rewrites those numbers of the keys' values that `change` alters."""
    wanted, before = set(keys), 0
    for rows in track.rows:
        own = [key for key in range(rows.count) if before + key in wanted]
        every = row_text.number_tokens(rows) if own else []
        for key in own:
            tokens = every[key * rows.shape.numbers + 1 : key * rows.shape.numbers + 1 + (rows.shape.width or 1)]
            numbers = [to_float(token.text) for token in tokens]
            for token, old, new in zip(tokens, numbers, change(numbers), strict=True):
                if new != old:
                    yield Edit(track.segment.span(rows, token), short(new).encode())
        before += rows.count


def loose_tangents(track: Entity) -> list[Statement]:
    """Those that are not one of a pair after a key."""
    leaves = [note.leaf for note in track.notes if note.oddity is Oddity.LOOSE_TANGENT]
    return [leaf for leaf in leaves if isinstance(leaf, Statement)]


def _keys(track: Entity, with_tangents: bool) -> Iterator[tuple[int, Span]]:
    flags = [rows.shape.tangents for rows in track.rows for _ in range(rows.count)]
    return ((key, span) for key, span in enumerate(splice.row_spans(track)) if flags[key] is with_tangents)


def remove_tangents(model: Model, track: Entity) -> Iterator[Edit]:
    yield from (splice.delete(model, track, leaf) for leaf in loose_tangents(track))
    for _, span in _keys(track, with_tangents=True):
        tokens = [token for token in tokenize(splice.text_of(span)) if token.kind != "comment"]
        word = next(index for index, token in enumerate(tokens) if token.kind == "word")
        pair = Span(span.segment, span.start + tokens[word - 1].end, span.start + tokens[-1].end)
        comments = b"".join(b" " + comment for comment in splice.comments_in(pair))
        yield splice.rewrite(model, pair, comments) if comments else Edit(pair, b"")


def complete_tangents(model: Model, track: Entity) -> Iterator[Edit]:
    """Gives every key its pair. One that it has already is kept, and the others are flat."""
    loose, kept, key = set(loose_tangents(track)), dict[tuple[int, str], bytes](), -1
    for node in track.block.children:
        if isinstance(node, Rows):
            key += node.count
        elif isinstance(node, Statement) and node in loose:
            kept.setdefault((key, node.name.lower()), spelled(track.field, node.args))
            yield splice.delete(model, track, node)
    for key, span in _keys(track, with_tangents=False):
        value = value_in(track, span)
        pair = [kept.get((key, name), _flat_tangent(track, value)) for name in ("intan", "outtan")]
        # Laid out behind a key, the pair gets its own indent.
        text = splice.laid_out(model, track, b"0: %b, InTan %b, OutTan %b," % (value, *pair))
        start = len(text[: text.index(b"InTan")].rstrip())
        yield Edit(Span(span.segment, span.end, span.end), text[start:])


def set_interpolation(model: Model, track: Entity, word: str) -> Iterator[Edit]:
    """Tangents go if the new kind has none."""
    old = track.choice("interpolation")
    if old:
        yield Edit(track.name_span(track.items[old]), word.encode())
    else:
        yield splice.add(model, track, b"%b," % word.encode(), None)
    if word not in CURVED:
        yield from remove_tangents(model, track)


def has_comments(track: Entity) -> bool:
    """Whether deleting some of the track might lose a comment."""
    return any(note.oddity is Oddity.COMMENT or b"/" in note.leaf.text for note in track.notes)
