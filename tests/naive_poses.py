"""A slow, plain way to pose a model, one time and one vertex at a time. It shares no arithmetic with the real one."""

import math

import numpy as np

from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.geometry import PIVOT_POINTS

DEFAULTS = {"Translation": (0, 0, 0), "Rotation": (0, 0, 0, 1), "Scaling": (1, 1, 1)}


def slerp(a, b, t):
    cosine = a @ b
    if cosine < 0:
        b, cosine = -b, -cosine
    if cosine > 1 - 1e-9:
        return a + (b - a) * t
    angle = math.acos(cosine)
    return (a * math.sin((1 - t) * angle) + b * math.sin(t * angle)) / math.sin(angle)


def value_at(track, start, end, time):
    keys = sorted((key for key in zip(*Table(track).keys, strict=True) if start <= key[0] <= end), key=lambda k: k[0])
    if len(keys) < 2:
        return keys[0][1] if keys else None
    lap = end - start
    keys = [(keys[-1][0] - lap, *keys[-1][1:]), *keys, (keys[0][0] + lap, *keys[0][1:])]
    index = max(index for index in range(len(keys) - 1) if keys[index][0] <= time)
    (t0, a, _, out), (t1, b, into, _) = keys[index : index + 2]
    t = (time - t0) / (t1 - t0) if t1 > t0 else 0
    if "DontInterp" in track.items:
        return a
    if "Linear" in track.items:
        return slerp(a, b, t) if len(a) == 4 else a + (b - a) * t
    if len(a) == 4:
        return slerp(slerp(a, b, t), slerp(out, into, t), 2 * t * (1 - t))
    if "Bezier" in track.items:
        return (1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * out + 3 * t**2 * (1 - t) * into + t**3 * b
    return (
        (2 * t**3 - 3 * t**2 + 1) * a + (t**3 - 2 * t**2 + t) * out + (t**3 - t**2) * into + (3 * t**2 - 2 * t**3) * b
    )


def shifting(by):
    matrix = np.eye(4)
    matrix[:3, 3] = by
    return matrix


def turning(quaternion):
    *axis, w = quaternion / np.linalg.norm(quaternion)
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
    return matrix


class Pose:
    def __init__(self, model, interval, time, clock):
        self.model, self.interval, self.time, self.clock = model, interval, time, clock
        self.nodes = {node.integer("ObjectId") or 0: node for node in model.blocks(*NODE_KINDS)}
        self.known = {}

    def value(self, node, name):
        track, found = node.child(name), None
        if track and "GlobalSeqId" in track.items:
            duration, keys = self.model[timeline.durations][track.integer("GlobalSeqId")], Table(track).keys
            if duration == 0 or keys.times[0] > duration:
                return keys.values[0]
            found = value_at(track, 0, duration, self.clock % duration or min(self.clock, duration))
        elif track and self.interval:
            found = value_at(track, *self.interval, self.time)
        return np.array(DEFAULTS[name], float) if found is None else found

    def node(self, id_):
        """Its matrix, and the rotation and the scale that went into it."""
        if id_ not in self.nodes:
            return np.eye(4), np.eye(4), np.eye(4)
        if id_ not in self.known:
            node, pivot = self.nodes[id_], Table(self.model.first(PIVOT_POINTS)).values[id_]
            ignored = b" ".join(word for line in node.all("DontInherit") for word in line.args)
            parent, rotation, scale = self.node(node.integer("Parent"))
            place = pivot if b"Translation" in ignored else (parent @ [*pivot, 1])[:3]
            frame = shifting(-parent[:3, 3]) @ parent
            if b"Rotation" in ignored:
                rotation = np.eye(4)
                frame = scale
            if b"Scaling" in ignored:
                scale = np.eye(4)
                frame = rotation
            turn, grow = turning(self.value(node, "Rotation")), np.diag([*self.value(node, "Scaling"), 1])
            own = shifting(self.value(node, "Translation")) @ turn @ grow
            self.known[id_] = shifting(place) @ frame @ own @ shifting(-pivot), rotation @ turn, scale @ grow
        return self.known[id_]

    def vertices(self, geoset):
        posed = []
        for index, vertex in enumerate(Table(geoset.child("Vertices")).values):
            if skin := geoset.child("SkinWeights"):
                row = Table(skin).value(index)
                shares = [(int(bone), weight / 255) for bone, weight in zip(row[:4], row[4:], strict=True)]
            else:
                group = int(Table(geoset.child("VertexGroup")).value(index)[0])
                bones = geoset.child("Groups").all("Matrices")[group].args
                shares = [(int(bone), 1 / len(bones)) for bone in bones]
            posed.append(sum(share * self.node(bone)[0] @ [*vertex, 1] for bone, share in shares)[:3])
        return np.array(posed)
