"""What the picture leaves out, in words for the user."""

from mdl_ls.model import Entity, Model
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.preview.tracks import MOST_SEQUENCES
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.emitters import PARTICLE_EMITTER, POPCORN_EMITTER
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.nodes import ATTACHMENT, EVENT_OBJECT, EVENT_TYPES, FACE_FX
from mdl_ls.syntax import excerpt
from mdl_ls.wording import some_of

_MOST_NAMED = 5
_REASONS = {
    POPCORN_EMITTER: "Popcorn effects are not drawn",
    PARTICLE_EMITTER: "The models that a ParticleEmitter throws out are not drawn",
    FACE_FX: "Facial animation is not played",
}


def _reason(block: Entity) -> str | None:
    if block.kind is ATTACHMENT and block.string("Path"):
        return "Attached models are not drawn"
    if block.kind is EVENT_OBJECT and block.label[:3].upper() in EVENT_TYPES.keys() - {"SND"}:
        return "The splats, footprints and models of events are not drawn"
    if "CameraAnchored" in block.items:
        return "CameraAnchored nodes do not follow the camera"
    return _REASONS.get(block.kind)


@fact(*NODE_KINDS, FACE_FX)
def _of_nodes(block: Entity) -> tuple[str, str] | None:
    reason = _reason(block)
    return (reason, f'"{excerpt(block.label)}"') if reason else None


@fact(GEOSET)
def _has_other_faces(geoset: Entity) -> bool:
    return any(table.entity.field.name != "Triangles" and table.number_count for table in Mesh(geoset).faces)


def _sentence(reason: str, names: list[str]) -> str:
    return f"{reason}: {some_of(names, _MOST_NAMED)}."


@derived(_of_nodes, _has_other_faces)
def _of_blocks(nodes: tuple[tuple[str, str] | None, ...], other_faces: tuple[bool, ...]) -> tuple[str, ...]:
    names: dict[str, list[str]] = {}
    for reason, name in filter(None, nodes):
        names.setdefault(reason, []).append(name)
    names["Faces other than Triangles are not drawn"] = [f"geoset {n}" for n, has in enumerate(other_faces) if has]
    return tuple([_sentence(reason, own) for reason, own in names.items() if own])


def not_drawn(model: Model) -> tuple[str, ...]:
    tree = model.tree
    if tree.refusal or not tree.has_blocks:
        return (f"Nothing is drawn: {tree.refusal.message if tree.refusal else tree.emptiness}.",)
    if len(model[timeline.intervals]) > MOST_SEQUENCES:
        return (*model[_of_blocks], f"Only the first {MOST_SEQUENCES:,} sequences are played.")
    return model[_of_blocks]
