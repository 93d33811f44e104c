"""Changes a track's interpolation, and the tangents that go with it."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.keys import flat_tangent, spelled, value_text
from mdl_ls.model import Entity, Model
from mdl_ls.model.views.track import CURVED, Track
from mdl_ls.syntax import Span, tokenize


def _slots(track: Track, with_tangents: bool) -> Iterator[tuple[int, Span]]:
    return compress(enumerate(track.slots()), (track.has_tangents == with_tangents).tolist())


def remove_tangents(model: Model, track: Entity) -> Iterator[Edit]:
    yield from (splice.delete(model, track, leaf) for leaf in Track(track).loose_tangents)
    for _, span in _slots(Track(track), with_tangents=True):
        tokens = [token for token in tokenize(splice.text_of(span)) if token.kind != "comment"]
        word = next(index for index, token in enumerate(tokens) if token.kind == "word")
        pair = Span(span.segment, span.start + tokens[word - 1].end, span.start + tokens[-1].end)
        comments = b"".join(b" " + comment for comment in splice.comments_in(pair))
        yield splice.rewrite(model, pair, comments) if comments else Edit(pair, b"")


def complete_tangents(model: Model, track: Entity) -> Iterator[Edit]:
    """Gives every key its pair. One that it has already is kept, and the others are flat."""
    view, kept = Track(track), dict[tuple[int, str], bytes]()
    starts = [slot.start for slot in view.slots()] if view.loose_tangents else []
    for line in view.loose_tangents:
        key = bisect_left(starts, track.segment.offset_of(line)) - 1
        kept.setdefault((key, line.name.lower()), spelled(track.field, line.args))
        yield splice.delete(model, track, line)
    for key, span in _slots(view, with_tangents=False):
        value = value_text(track, key)
        flat = flat_tangent(track.field, value, view.interpolation)
        pair = [kept.get((key, name), flat) for name in ("intan", "outtan")]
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
