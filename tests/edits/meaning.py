"""What a model means, with every number that is a reference replaced by the content of its target."""

import re
from collections import Counter

import numpy as np

from mdl_ls import edits
from mdl_ls.model import Entity, spaces
from mdl_ls.model.entities import integer_of
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.schema import TRACK, Space, geometry, nodes
from mdl_ls.schema.types import INTS, SKIN
from tests.markup import reports_of
from tests.posed import posed_vertices


class Version:
    """A model's text, read and checked."""

    def __init__(self, data):
        self.data = data
        self.model, reports = reports_of(data)
        self.errors = Counter(report.rule.code for report in reports if report.severity == "error")
        self.miscounts = Counter(report.rule.code for report in reports if report.rule.code.endswith("count-mismatch"))
        self.geosets = self.model.blocks(geometry.GEOSET)
        self.intervals = self.model[timeline.intervals]
        self._contents = {}

    def after(self, changes):
        """The next version, which must have no new error, no new wrong count and no other kind of line end."""
        new = Version(edits.apply(self.data, edits.resolve(self.model.tree, changes)))
        assert not new.errors - self.errors
        assert not new.miscounts - self.miscounts
        assert _line_ends(new.data) <= (_line_ends(self.data) or {b"\n"})
        return new

    def members(self, space):
        """The content of each member, in the order of their numbers."""
        return [self.target(space, index) for index in range(len(spaces.members(self.model, space)))]

    def target(self, space, index):
        if (space, index) not in self._contents:
            found = None if index is None else spaces.resolve(self.model, space, index)
            content = found and (tuple(found.statement.args) if found.statement else self.content(found.owner))
            if found and space is Space.NODE:
                content = hash((content, self._pivot(index)))
            self._contents[space, index] = content and hash(content)
        return self._contents[space, index]

    def _pivot(self, id_):
        table = self.model.first(geometry.PIVOT_POINTS)
        return Table(table).values[id_ : id_ + 1].tobytes() if table else None

    def content(self, entity):
        """Without the links of `links`, which may form loops, and without what has to do with the timeline."""
        if entity.field.type is SKIN:
            skin = Table(entity).values.astype(int).tolist()
            return tuple((self.target(Space.NODE, row[n]), row[n + 4]) for row in skin for n in range(4) if row[n + 4])
        if entity.kind is geometry.VERTEX_GROUP:
            if entity.parent.child("SkinWeights"):
                return ()
            groups = [line.item.args for line in spaces.local_members(entity.parent, Space.MATRIX_GROUP)]
            bones = dict(enumerate(tuple(self.target(Space.NODE, int(id_)) for id_ in ids) for ids in groups))
            return tuple(bones.get(int(group)) for group in Table(entity).flat)
        parts = [entity.field.name, entity.name, Table(entity).flat.tobytes()]
        if entity.kind is TRACK and entity.field.ref:
            keys = Table(entity).keys
            parts[2] = (keys.times.tobytes(), *(self.target(entity.field.ref, int(n)) for n in keys.values[:, 0]))
        for field, item in entity.members():
            if field.name in ("ObjectId", "Parent", "Groups") or (entity.kind is nodes.BONE and field.ref):
                continue
            if isinstance(item, Entity):
                parts.append(self.content(item))
            elif field.ref in spaces.HOMES and field.type is not INTS:
                parts.append((field.name, self.target(field.ref, integer_of(item, field)), *item.args[1:]))
            else:
                parts.append((field.name, *item.args))
        return tuple(parts)

    def links(self, name):
        """Each node's `Parent`, `GeosetId` or `GeosetAnimId`, in the order of ids."""
        found = [spaces.resolve(self.model, Space.NODE, id_).owner for id_ in range(len(self.model[spaces.node_ids]))]
        return [node.integer(name) if name in node.kind.fields else None for node in found]

    def timed(self):
        """The tracks and events of the shared timeline, in the order of the text."""
        found = [entity for root in self.model.roots for entity in root.walk()]
        return [e for e in found if e.kind in (TRACK, nodes.EVENT_TRACK) and Track(e).clock is None]

    def played(self, sequence):
        """For each track with keys in the sequence: its name, their times from the start, and their values."""
        start, end = self.intervals[sequence]
        found = []
        for track in self.timed():
            times = Table(track).times
            inside = (start <= times) & (times <= end)
            if inside.any():
                values = np.hstack(Table(track).keys[1:])[inside].tobytes() if track.kind is TRACK else b""
                found.append((track.top.name, track.field.name, (times[inside] - start).tolist(), values))
        return found

    def pose(self, geoset, sequence, offsets=None):
        """At some times from the start of a sequence. Global sequences stand still."""
        start, end = (0, 0) if sequence is None else self.intervals[sequence]
        times = start + np.asarray(np.linspace(0, end - start, 3) if offsets is None else offsets, float)
        return posed_vertices(self.model, self.geosets[geoset], sequence, times, np.full(len(times), 137.0))


def _line_ends(data):
    return set(re.findall(rb"\r\n|\r|\n", data))
