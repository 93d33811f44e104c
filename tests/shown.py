"""What a model shows: in each sequence, its posed triangles and each part's textures, alpha and colour.

It goes by the MDX that the text converts to. So it owes nothing to how rules and edits read an omitted field or a
`// mdx:` item, and a model that no longer converts fails here.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from mdl_ls import mdx
from mdl_ls.api.binary_models import encode
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.posing.playback import Moments, sample, sample_global
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.schema import NODE_KINDS, TRACK, Space, geometry, header, nodes
from mdl_ls.syntax import Comment
from tests.posed import posed_vertices

_STEPS = np.linspace(0, 1, 7)
_CLOCK = np.linspace(0, 1500, len(_STEPS))
_EXTENTS = ("MinimumExtent", "MaximumExtent", "BoundsRadius")
_SEEN_OTHERWISE = {"ObjectId", "Parent", "AttachmentID", "GeosetId", "GeosetAnimId", "Interval", *_EXTENTS}
_MOVES = {field.name for field in nodes.TRANSFORMS}


class Aspect(NamedTuple):
    """One thing that a model shows or holds. Parts go by name; a geoset's is its `SelectionGroup`."""

    what: str
    part: str = ""
    sequence: str | None = None


def _unique(names):
    seen = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} #{seen[name]}"


def _comment_on(entity):
    first = entity.block.children[:1]
    return first[0].text.decode() if first and isinstance(first[0], Comment) else ""


class _Viewer:
    def __init__(self, data):
        self.text = mdx.decode(data if data.startswith(b"MDLX") else encode(data)[0])
        model = self.model = Model.of(self.text)
        self.sequences = [target.owner for target in spaces.members(model, Space.SEQUENCE)]
        self.names = list(_unique(sequence.label for sequence in self.sequences))
        geosets, blocks = model.blocks(geometry.GEOSET), model.blocks(*NODE_KINDS)
        groups = (f"geoset {geoset.integer('SelectionGroup')}" for geoset in geosets)
        self.geosets = dict(zip(_unique(groups), geosets, strict=True))
        self.nodes = dict(zip(_unique(node.label for node in blocks), blocks, strict=True))
        self.node_names = {node.integer("ObjectId"): name for name, node in self.nodes.items()}
        self.skeleton = Skeleton(model, self.node_names)

    def played(self, track, moments):
        comment, times = _comment_on(track), Table(track).times
        if re.search(r"\bunused\b", comment):
            return np.ones((len(_STEPS), 3))
        clock, durations = Track(track).clock, self.model[timeline.durations]
        if clock is not None and 0 <= clock < len(durations) and len(times):
            return sample_global(track, durations[clock], _CLOCK)
        if ((moments.starts <= times) & (times <= moments.ends)).any():
            return sample(track, moments)
        stored = re.search(r"static=(\S+)", re.sub(r"0x\w+", "nan", comment))
        return np.array(stored[1].split(",") if stored else track.field.default or 0, float)

    def values(self, entity, moments):
        """Every field at each step, whether it is fixed, keyed or left out, with what it refers to in its place."""
        found = {}
        for field in entity.kind.members:
            if field.name in _SEEN_OTHERWISE or (field.name in _MOVES and entity.kind in NODE_KINDS):
                continue
            items = entity.all(field.name)
            if field.kind is TRACK or (field.ref and not field.repeats):
                for slot, value in enumerate(items or [None] * (field.default is not None)):
                    found[field.name, slot] = self.value(field, value, moments)
            elif field.kind is nodes.EVENT_TRACK:
                times = Table(items[0]).flat if items else np.empty(0)
                found[field.name] = times[(moments.starts <= times) & (times <= moments.ends)] - moments.starts
            else:
                found[field.name] = [self.inside(item, moments) for item in items]
        return found

    def inside(self, item, moments):
        if not isinstance(item, Entity):
            return item.args
        return [Table(item).flat, self.values(item, moments)]

    def value(self, field, item, moments):
        width = field.type.width or 1
        if isinstance(item, Entity):
            numbers = self.played(item, moments)
        else:
            numbers = np.array(item.args[:width] if item else field.default, float)
        numbers = np.broadcast_to(numbers, (len(_STEPS), width))
        if field.ref not in spaces.HOMES:
            return numbers
        indices = numbers[:, 0].astype(int).tolist()
        targets = {index: spaces.resolve(self.model, field.ref, index) for index in indices}
        contents = {index: target and self.values(target.owner, moments) for index, target in targets.items()}
        return [contents[index] for index in indices] if field.kind is TRACK else contents[indices[0]]

    def look(self, position, geoset, moments):
        anims = [anim for anim in self.model.blocks(geometry.GEOSET_ANIM) if anim.integer("GeosetId") == position]
        fields = geometry.GEOSET_ANIM.fields
        return [
            self.value(geometry.GEOSET.fields["MaterialID"], geoset.statement("MaterialID"), moments),
            *(
                self.value(fields[name], anim and anim.items.get(name), moments)
                for anim in anims or [None]
                for name in ("Alpha", "Color")
            ),
        ]

    def in_sequence(self, index):
        name, (start, end) = self.names[index], self.model[timeline.intervals][index]
        moments = Moments.within(start, end, start + _STEPS * (end - start))
        yield Aspect("sequence", "", name), [end - start, self.values(self.sequences[index], moments)]
        for position, (part, geoset) in enumerate(self.geosets.items()):
            posed = posed_vertices(self.model, geoset, index, moments.times, _CLOCK)
            yield Aspect("pose", part, name), posed[:, _corners(geoset)]
            yield Aspect("look", part, name), self.look(position, geoset, moments)
        matrices = self.skeleton.matrices(moments, _CLOCK)
        for part, node in self.nodes.items():
            id_ = node.integer("ObjectId")
            yield Aspect("pose", part, name), np.broadcast_to(matrices[id_], (len(_STEPS), 3, 4))
            yield Aspect("look", part, name), self.values(node, moments)

    def lasting(self):
        for part, geoset in self.geosets.items():
            lists = [Table(table).values for table in [*geoset.all("Normals"), *geoset.all("TVertices")]]
            yield Aspect("mesh", part), [rows[_corners(geoset) % len(rows)] for rows in lists if len(rows)]
            yield Aspect("extent", part), [_extent(block) for block in [geoset, *geoset.all("Anim")]]
        for part, node in self.nodes.items():
            yield Aspect("parent", part), self.node_names.get(node.integer("Parent"))
            yield Aspect("pivot", part), self.skeleton.joints[node.integer("ObjectId")].pivot
            if node.kind is nodes.ATTACHMENT:
                yield Aspect("attachment id", part), node.integer("AttachmentID")
        for block in [*self.model.blocks(header.MODEL), *self.sequences]:
            yield Aspect("extent", block.label), _extent(block)
        pivots = self.model.first(geometry.PIVOT_POINTS)
        rows = enumerate(Table(pivots).values.tolist() if pivots else [])
        yield Aspect("spare pivots"), np.array([row for id_, row in rows if id_ not in self.node_names])
        items = re.findall(rb"\S+", b" ".join(re.findall(rb"// mdx: (.*)", self.text)))
        # What lies under a track, and whether it is on, is seen above.
        for item, count in Counter(item for item in items if not item.startswith((b"static=", b"unused"))).items():
            yield Aspect("hidden", item.decode()), count


def _corners(geoset):
    faces, vertices = geoset.child("Faces"), geoset.child("Vertices")
    corners = np.concatenate([[], *(Table(table).flat for table in (faces.children if faces else ()))]).astype(int)
    return corners[corners < (vertices.row_count if vertices else 0)]


def _extent(block):
    return [np.array(block.vector(name) or ()) for name in _EXTENTS]


def shown(data, most_sequences=6):
    """Every `Aspect` of a model. Raises `MdlError` if the text cannot be converted."""
    viewer = _Viewer(data)
    with np.errstate(all="ignore"):
        found = dict(viewer.lasting())
        for index in range(min(len(viewer.names), most_sequences)):
            found.update(viewer.in_sequence(index))
    return found


def _same(first, second):
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.shape == second.shape and np.allclose(first, second, rtol=1e-4, atol=1e-3, equal_nan=True)
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_same(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_same, first, second))
    return type(first) is type(second) and first == second


class Difference(NamedTuple):
    gone: set[Aspect]
    new: set[Aspect]
    changed: set[Aspect]

    def __bool__(self):
        return any(map(bool, (self.gone, self.new, self.changed)))


def difference(before, after):
    changed = {aspect for aspect in before.keys() & after.keys() if not _same(before[aspect], after[aspect])}
    return Difference(before.keys() - after.keys(), after.keys() - before.keys(), changed)
