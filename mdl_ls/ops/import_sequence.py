"""Brings a sequence from another model whose nodes have the same names."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from mdl_ls import progress
from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.passes import Passes
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.timeline import NO_INTERVAL, Interval
from mdl_ls.model.views.track import Track, on_shared_timeline
from mdl_ls.ops.combining import bounds, names, new_sequence
from mdl_ls.ops.combining.clips import FRAME, Clip, add_keys, rows_text, shifted
from mdl_ls.ops.engine import SEQUENCES, Arg, Cursor, Operation, Prompt, Result, Source, Which, source_model
from mdl_ls.ops.engine.sources import in_the_source
from mdl_ls.ops.rename import fault_in_name
from mdl_ls.schema import NODE_KINDS, TRACK, header, nodes

_MOTIONS = (*(field.name for field in nodes.TRANSFORMS), "EventTrack")


def _free_name(model: Model, given: Mapping[str, Any]) -> str:
    sequence = SEQUENCES.find(source_model(given["source"]), given["sequence"]).owner
    return names.free_name(sequence.label, names.sequence_names(model))


class ImportSequence(Operation, frozen=True):
    """Add a sequence of another model, matching the nodes by name.

    It goes last. Each node moves as its namesake does, and an event fires when its namesake does. Those that find no
    match are listed. Geosets, emitters and materials show and hide as in the model's most similar sequence.
    """

    cost = 3

    source: Annotated[Source, Arg("The model to take from.")]
    sequence: Annotated[Which, Arg("The sequence of the source.", SEQUENCES, within="source")]
    name: Annotated[
        str | None, Arg("What to call it. Its own name gets a number if that is taken.", suggest=_free_name)
    ] = None

    def _original(self) -> Entity:
        source = source_model(self.source)
        with in_the_source():
            return SEQUENCES.find(source, self.sequence).owner

    def obstacle(self, model: Model) -> str | None:
        new_sequence.place_for(model, self._original())
        return None if self.name is None else fault_in_name(self.name.encode())

    def edits(self, model: Model) -> Result:
        source, sequence = source_model(self.source), self._original()
        name = self.name or names.free_name(sequence.label, names.sequence_names(model))
        place, like = new_sequence.place_for(model, sequence), names.most_similar(model, name)
        transfer = _Transfer(model, source, new_sequence.interval_to_copy(sequence), place[0])
        edits = new_sequence.add_block(model, sequence, None if name == sequence.label else name, place)
        edits += transfer.edits()
        summary = f'imported the sequence "{name}"'
        if like is not None:
            edits += new_sequence.show_as(model, like, name)
            edits += _looks(model, model[timeline.intervals][like] or NO_INTERVAL, place, set(transfer.pairs))
            summary += f", which shows and hides parts as {SEQUENCES.described(model, [like])} does"
        passes = Passes(model)
        passes.add(edits)
        passes.add(bounds.around_last_sequence(passes.model))
        return Result(passes, summary, transfer.notes())

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        if cursor.heading and cursor.heading.kind in (header.MODEL, header.SEQUENCES):
            yield Prompt("Import a sequence of another model...", {})


class _Transfer:
    """The motion and the events of one sequence, from the source's nodes to their namesakes."""

    def __init__(self, model: Model, source: Model, interval: Interval, start: int) -> None:
        self._model, self._interval, self._start = model, interval, start
        self._ours, self._theirs = model.blocks(*NODE_KINDS), source.blocks(*NODE_KINDS)
        positions = names.paired([node.label for node in self._ours], [node.label for node in self._theirs])
        self.pairs = {self._ours[ours]: self._theirs[theirs] for ours, theirs in sorted(positions.items())}
        self._looping: dict[Entity, None] = {}
        self._sampled: dict[Entity, None] = {}

    def edits(self) -> Iterator[Edit]:
        for node, namesake in progress.steps(list(self.pairs.items())):
            for track in on_shared_timeline(list(filter(None, map(namesake.child, _MOTIONS)))):
                if track.field.name in node.kind.fields and (clip := Clip(track, self._interval)):
                    yield from self._played_by(node, clip)

    def _played_by(self, node: Entity, clip: Clip) -> Iterator[Edit]:
        name = clip.track.field.name
        if (track := node.child(name)) is None:
            style = f"{clip.interpolation}," if clip.interpolation else ""
            keys = shifted(clip.restated(clip.interpolation), self._start)
            text = f"{name} {len(keys)}{{{style}".encode() + rows_text(keys) + b"}"
            yield splice.add_field(self._model, node, name, text)
        elif Track(track).clock is not None:
            self._looping[node] = None
        else:
            interpolation = Track(track).interpolation
            if not clip.fits(interpolation):
                self._sampled[node] = None
            yield from add_keys(self._model, track, shifted(clip.restated(interpolation), self._start))

    def notes(self) -> list[str]:
        if self._theirs and not self.pairs:
            return ["no node of the source has a namesake here, so none moves; `rename` them and try again"]
        matched, skeleton = set(self.pairs.values()), (nodes.BONE, nodes.HELPER)
        lists = {
            "no match for these nodes of the source": [node for node in self._theirs if node not in matched],
            "no match for these nodes of the model, which only follow their parents": [
                node for node in self._ours if node.kind in skeleton and node not in self.pairs
            ],
            "these follow a global sequence, and go on doing so": list(self._looping),
            f"these have a plainer interpolation, and got a key every {FRAME} ms": list(self._sampled),
        }
        return [f"{what}: {names.quoted([node.label for node in found])}" for what, found in lists.items() if found]


def _looks(model: Model, like: Interval, place: Interval, matched: set[Entity]) -> Iterator[Edit]:
    """Every track but the nodes' motion plays as in another sequence, and so does hiding a node by scaling it to 0."""
    for track in on_shared_timeline(model.entities.get(TRACK, [])):
        if track.field in nodes.TRANSFORMS and track.parent.kind in NODE_KINDS:
            if track.parent in matched or track.field.name != "Scaling":
                continue
            times, values, *_ = Table(track).keys
            if values[within(times, [like])].any(axis=1).all():
                continue
        yield from add_keys(model, track, shifted(Clip(track, like).stretched(place[1] - place[0]), place[0]))
