"""Nodes, with what they emit, light or enclose, and cameras."""

from typing import NamedTuple

from mdl_ls.model import Entity, implied
from mdl_ls.model.posing.skeleton import ignored_by
from mdl_ls.model.tables import Table
from mdl_ls.preview import parts
from mdl_ls.preview.materials import TEAMS
from mdl_ls.preview.tracks import Timeline, unanimated
from mdl_ls.preview.values import finite, fixed, index_within, number, value_of, whole
from mdl_ls.schema.emitters import PARTICLE_EMITTER2, RIBBON_EMITTER, SEGMENT_COLOR
from mdl_ls.schema.nodes import ATTACHMENT, CAMERA_TARGET, COLLISION_SHAPE, LIGHT
from mdl_ls.syntax import Statement

ORIGIN = (0.0, 0.0, 0.0)

_BILLBOARDS = {"Billboarded": "free", "BillboardedLockX": "x", "BillboardedLockY": "y", "BillboardedLockZ": "z"}
_STAGES = 3


class Joint(NamedTuple):
    """What other blocks decide about a node."""

    id: int | None
    parent: int | None
    pivot: parts.Numbers


def _cell_count(node: Entity, name: str) -> int:
    return max(whole(node.integer(name)), 1)


def _particles(node: Entity, timeline: Timeline, textures: int) -> parts.Particles:
    flags, drawn, block = node.items, node.choice("parts"), node.child("SegmentColor")
    lines = [line for line in (block.all("Color") if block else ()) if isinstance(line, Statement)]
    colours = [value_of(SEGMENT_COLOR.fields["Color"], line) for line in (*lines, *[None] * _STAGES)[:_STAGES]]
    return parts.Particles(
        filter_mode=node.choice("filter mode") or "Blend",
        texture=index_within(implied.index(node, "TextureID"), textures),
        team=TEAMS.get(node.integer("ReplaceableId")),
        priority_plane=whole(node.integer("PriorityPlane")),
        sort_far_first="SortPrimsFarZ" in flags,
        line_emitter="LineEmitter" in flags,
        model_space="ModelSpace" in flags,
        xy_quad="XYQuad" in flags,
        squirt="Squirt" in flags,
        head=drawn != "Tail",
        tail=drawn in ("Tail", "Both"),
        speed=timeline.animated(node, "Speed"),
        variation=timeline.animated(node, "Variation"),
        latitude=timeline.animated(node, "Latitude"),
        gravity=timeline.animated(node, "Gravity"),
        emission_rate=timeline.animated(node, "EmissionRate"),
        width=timeline.animated(node, "Width"),
        length=timeline.animated(node, "Length"),
        life_seconds=number(node, "LifeSpan"),
        tail_length=number(node, "TailLength"),
        middle=min(max(number(node, "Time"), 0), 1),
        colours=tuple(colours),
        alphas=tuple([min(max(alpha / 255, 0), 1) for alpha in fixed(node, "Alpha")]),
        sizes=fixed(node, "ParticleScaling"),
        rows=_cell_count(node, "Rows"),
        columns=_cell_count(node, "Columns"),
        head_cells=(fixed(node, "LifeSpanUVAnim"), fixed(node, "DecayUVAnim")),
        tail_cells=(fixed(node, "TailUVAnim"), fixed(node, "TailDecayUVAnim")),
    )


def _ribbon(node: Entity, timeline: Timeline, materials: int) -> parts.Ribbon:
    return parts.Ribbon(
        material=index_within(implied.index(node, "MaterialID"), materials),
        height_above=timeline.animated(node, "HeightAbove"),
        height_below=timeline.animated(node, "HeightBelow"),
        alpha=timeline.animated(node, "Alpha"),
        colour=timeline.animated(node, "Color"),
        cell=timeline.animated(node, "TextureSlot"),
        emission_rate=number(node, "EmissionRate"),
        life_seconds=number(node, "LifeSpan"),
        gravity=number(node, "Gravity"),
        rows=_cell_count(node, "Rows"),
        columns=_cell_count(node, "Columns"),
    )


def _light(node: Entity, timeline: Timeline) -> parts.Light:
    return parts.Light(
        type=node.choice("light") or "Omnidirectional",
        attenuation_start=timeline.animated(node, "AttenuationStart"),
        attenuation_end=timeline.animated(node, "AttenuationEnd"),
        intensity=timeline.animated(node, "Intensity"),
        colour=timeline.animated(node, "Color"),
        ambient_intensity=timeline.animated(node, "AmbIntensity"),
        ambient_colour=timeline.animated(node, "AmbColor"),
    )


def _shape(node: Entity) -> parts.CollisionShape:
    type_, table = node.choice("shape") or "Box", node.child("Vertices")
    points = list(map(finite, Table(table).values[: 1 if type_ == "Sphere" else 2].tolist())) if table else []
    return parts.CollisionShape(
        type_, (points[0], points[-1]) if points else (ORIGIN, ORIGIN), number(node, "BoundsRadius")
    )


def node(block: Entity, timeline: Timeline, joint: Joint, choices: int) -> parts.Node:
    """`choices` is how many textures a particle emitter, or how many materials a ribbon, may refer to."""
    kind = block.kind
    visibility = timeline.animated(block, "Visibility") if "Visibility" in kind.fields else None
    return parts.Node(
        *timeline.transform(block),
        name=block.label,
        kind=kind.name,
        id=joint.id,
        parent=joint.parent,
        pivot=joint.pivot,
        dont_inherit=tuple(sorted(ignored_by(block))),
        billboard=next((axis for flag, axis in _BILLBOARDS.items() if flag in block.items), None),
        visibility=visibility or unanimated(ATTACHMENT, "Visibility"),
        particles=_particles(block, timeline, choices) if kind is PARTICLE_EMITTER2 else None,
        ribbon=_ribbon(block, timeline, choices) if kind is RIBBON_EMITTER else None,
        light=_light(block, timeline) if kind is LIGHT else None,
        shape=_shape(block) if kind is COLLISION_SHAPE else None,
    )


def camera(block: Entity, timeline: Timeline) -> parts.Camera:
    target = block.child("Target")
    return parts.Camera(
        name=block.label,
        position=fixed(block, "Position"),
        target=fixed(target, "Position") if target else ORIGIN,
        translation=timeline.animated(block, "Translation"),
        target_translation=(
            timeline.animated(target, "Translation") if target else unanimated(CAMERA_TARGET, "Translation")
        ),
        roll=timeline.animated(block, "Rotation"),
        field_of_view=number(block, "FieldOfView"),
        near=number(block, "NearClip"),
        far=number(block, "FarClip"),
    )
