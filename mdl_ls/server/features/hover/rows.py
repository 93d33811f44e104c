"""Which row or key this is, and what it means."""

import math

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.places import Place
from mdl_ls.model.tables import Table, weights
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.schema import TRACK, Space, geometry, nodes
from mdl_ls.server.features.hover.values import node_name, of_numbers, reference
from mdl_ls.server.markdown import bullets, code
from mdl_ls.wording import short

_PER_VERTEX = (geometry.VERTICES, geometry.NORMALS, geometry.TVERTICES, geometry.TANGENTS, geometry.VERTEX_GROUP)


def _when(model: Model, track: Entity, time: float) -> str:
    if (clock := Track(track).clock) is not None:
        durations = model[timeline.durations]
        length = f", which lasts {durations[clock]} ms" if 0 <= clock < len(durations) else ""
        return f"At {time:.0f} ms of global sequence {clock}{length}."
    within = []
    for index, (name, interval) in enumerate(model[timeline.sequences]):
        if interval and timeline.holds(interval, time):
            start, end = interval
            within.append(f"{code(name)} (sequence {index}), {time - start:.0f} ms into its {end - start}")
    if len(within) > 1:
        return f"In several sequences:\n{bullets(within)}"
    return f"In {within[0]}." if within else "In no sequence, so it is never played."


def _key(model: Model, track: Entity, index: int) -> list[str]:
    table = Table(track)
    number, column = table.cell(index)
    time = table.number(index - column)
    meaning = of_numbers(model, track, track.field, table.value(number)) if column <= table.width else ""
    return [f"**Key {number}** of {track.row_count:,}, counting from 0", _when(model, track, time), meaning]


def _skin(model: Model, table: Entity, vertex: int) -> list[str]:
    bound = [
        f"{weight / weights.WHOLE:.0%} {node_name(model, bone)} (node {short(bone)})"
        for bone, weight in weights.of_vertex(table, vertex)
        if weight and math.isfinite(bone)
    ]
    return [f"**Vertex {vertex}**\n{bullets(bound)}"]


def _bind_matrix(model: Model, row: int) -> str:
    camera = row - len(model[spaces.node_ids])
    cameras = model.blocks(nodes.CAMERA)
    return (
        f"**Camera**: {code(cameras[camera].label)}"
        if 0 <= camera < len(cameras)
        else reference(model, model.roots[0], Space.NODE, row)
    )


def explain(model: Model, place: Place) -> list[str]:
    table, index = place.entity, place.number()
    if index is None:
        return []
    if table.kind is TRACK:
        return _key(model, table, index)
    number, row = Table(table).number(index), Table(table).cell(index)[0]
    if table.kind is nodes.EVENT_TRACK:
        return [f"**Time {row}** of {table.row_count:,}, counting from 0", _when(model, table, number)]
    if table.kind is geometry.SKIN_WEIGHTS:
        return _skin(model, table, row)
    if table.kind is geometry.PRIMITIVES:
        title = (
            f"**Triangle {row // 3}**, corner {row % 3 + 1} of 3"
            if table.field.name == "Triangles"
            else f"**Index {row}**"
        )
        return [title, of_numbers(model, table, table.field, [number])]
    title = f"**Row {row}** of {table.row_count:,}, counting from 0"
    if table.kind in _PER_VERTEX:
        return [f"{title}: vertex {row}", of_numbers(model, table, table.field, [number])]
    if table.kind is geometry.PIVOT_POINTS:
        return [title, reference(model, table, Space.NODE, row)]
    return [title, _bind_matrix(model, row) if table.kind is geometry.BIND_MATRICES else ""]
