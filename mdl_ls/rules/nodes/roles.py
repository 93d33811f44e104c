"""Attachments, events, collision shapes and linked files that cannot do their job."""

import re
from collections.abc import Iterator

from mdl_ls.edits import Change, Edit
from mdl_ls.model import Entity, Model, fact, spaces
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.spaces import Target
from mdl_ls.model.views import hierarchy, purpose
from mdl_ls.model.views.hierarchy import NodeRows, Nodes
from mdl_ls.rules.engine.base import Fix, Report, Rule, replacing
from mdl_ls.rules.engine.helpers import deleting, field_span, flagged, header_kind, pointing_at
from mdl_ls.rules.engine.naming import own_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import Kind, Space, names
from mdl_ls.schema.emitters import PARTICLE_EMITTER
from mdl_ls.schema.nodes import ATTACHMENT, COLLISION_SHAPE, EVENT_OBJECT, EVENT_TYPES, FACE_FX
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more, counted, listed

MISSING_ORIGIN = Rule(
    "missing-origin",
    Severity.INFO,
    """A unit has no attachment called `Origin Ref`.

    Many spell effects ask for that point, and are reported not to attach without it. Portraits, weapons, effects and
    doodads need none, so only a unit is reported, as `missing-stand` tells one.
    """,
)
ATTACHMENT_NAME = Rule(
    "attachment-name",
    Severity.INFO,
    """The name of an attachment holds no word that the game is known to look for.

    Effects ask for a point by words such as `origin`, `overhead`, `head`, `chest`, `hand`, `foot`, `weapon` and
    `sprite`, set apart by spaces. An attachment with a `Path` of its own may have any name.
    """,
)
DUPLICATE_ATTACHMENT_ID = Rule(
    "duplicate-attachment-id",
    Severity.INFO,
    """Two attachments have the same `AttachmentID`.

    Nothing in a model refers to this number, and no effect in the game is known. It usually shows a pasted block.
    """,
)
MODEL_PATH_EXTENSION = Rule(
    "model-path-extension",
    Severity.WARNING,
    """The `Path` of an attachment or a `ParticleEmitter` does not end in `.mdl` or `.mdx`.

    It has to name a model, so probably nothing is shown. An attachment may have no path, and an emitter with
    `EmitterUsesTGA` names an image.
    """,
)
FACE_FX_PATH = Rule(
    "face-fx-path",
    Severity.WARNING,
    """The `Path` of a `FaceFX` block does not end in `.facefx` or `.facefx_ingame`.

    mdx-m3-viewer rates the path as corrupted. What the game does with it is not known.
    """,
)
EMPTY_EVENT_TRACK = Rule(
    "empty-event-track",
    Severity.ERROR,
    """An `EventObject` has no time at which it fires.

    mdx-m3-viewer, HiveWE and War3 Model Tuner all rate this as breaking the game. It is often left behind when a
    sequence is deleted.
    """,
)
EVENT_NAME = Rule(
    "event-name",
    Severity.WARNING,
    """The name of an `EventObject` is not a type, one free character and an id, as in `SNDxDFOO`.

    The game finds the sound or mark by this name, so the event probably does nothing. The types are `SND`, `SPL`,
    `FPT`, `UBR` and `SPN`. The id has four characters; what follows it is not checked.
    """,
)
COLLISION_SHAPE_FAULT = Rule(
    "collision-shape",
    Severity.WARNING,
    """A collision shape has the wrong number of points, or is round and has no radius above 0.

    A sphere takes one point, and the other shapes two. MDX has room for no other number, and a shape without size
    probably makes the unit hard to click.
    """,
)

FACE_EXTENSIONS = (b".facefx", b".facefx_ingame")
_EVENT_NAME = re.compile(rb"(?is:%b).{5}" % "|".join(EVENT_TYPES).encode())
_ATTACHMENT_WORDS = names.ATTACHMENT_PLACES | names.ATTACHMENT_MODIFIERS


@fact(ATTACHMENT)
def _origins(attachment: Entity) -> bool:
    return "origin" in names.words_of(attachment.label)


def _add_origin(model: Model) -> list[Change]:
    from mdl_ls.ops.add_blocks import AddNode  # A check need not wait for this import.

    return AddNode("Attachment", names.ORIGIN).changes(model)


def report_no_origin(header: Entity, nodes: Nodes | None, rows: NodeRows | None) -> Report:
    can_add = nodes and rows and nodes.is_regular and rows.pivots == len(nodes.ids)
    return MISSING_ORIGIN.at(
        header.name_span(),
        f'the model has no attachment called "{names.ORIGIN}"',
        Fix(f'Add "{names.ORIGIN}" at the origin', _add_origin, exclusive=True) if can_add else None,
    )


@checks_model(_origins, purpose.is_unit, header_kind, hierarchy.nodes, hierarchy.node_rows, is_sound).only_for(
    MISSING_ORIGIN
)
def missing_origin(
    model: Model,
    origins: tuple[bool, ...],
    is_unit: bool,
    header: Kind | None,
    nodes: Nodes | None,
    rows: NodeRows | None,
    sound: bool,
) -> Iterator[Report]:
    if header and sound and is_unit and not any(origins):
        yield report_no_origin(model.blocks(header)[0], nodes, rows)


@checks_blocks(ATTACHMENT)
def attachment_names(attachments: list[Entity]) -> Iterator[Report]:
    for attachment in attachments:
        if attachment.name is None or attachment.string("Path"):
            continue
        if _ATTACHMENT_WORDS.isdisjoint(names.words_of(attachment.label)):
            span = attachment.arg_span(attachment.head)
            meant = spaces.nearest(attachment.label, list(names.USUAL_ATTACHMENTS))
            yield ATTACHMENT_NAME.at(
                span,
                f'"{excerpt(attachment.name)}" holds no word by which effects find an attachment',
                replacing(f'Rename to "{meant}"', span, f'"{meant}"') if meant else None,
            )


@fact(ATTACHMENT)
def _attachment_ids(attachment: Entity) -> int | None:
    return None if attachment.broken else attachment.integer("AttachmentID")


@checks_model(_attachment_ids)
def attachment_ids(model: Model, ids: tuple[int | None, ...]) -> Iterator[Report]:
    first: dict[int, int] = {}
    repeats = [at for at, id_ in enumerate(ids) if id_ is not None and first.setdefault(id_, at) != at]
    if not repeats:
        return

    def edits(model: Model) -> Iterator[Edit]:
        taken = {position if id_ is None else id_ for position, id_ in enumerate(ids)}
        free = (number for number in range(2 * len(ids)) if number not in taken)
        for position, number in zip(repeats, free, strict=False):
            yield Edit(field_span(model.blocks(ATTACHMENT)[position], "AttachmentID"), b"%d" % number)

    yield DUPLICATE_ATTACHMENT_ID.at(
        field_span(model.blocks(ATTACHMENT)[repeats[0]], "AttachmentID"),
        f"an earlier attachment has `AttachmentID` {ids[repeats[0]]} too{and_more(len(repeats) - 1, 'repeat')}",
        *pointing_at("the earlier one", (ATTACHMENT,), [ids.index(ids[repeats[0]])], "AttachmentID"),
        Fix("Give each attachment its own number", edits),
    )


def faulty_model_path(node: Entity) -> Iterator[Report]:
    owner = node if "Path" in node.items else node.child("Particle") or node
    path = owner.string("Path") or b""
    if path.lower().endswith((b".mdl", b".mdx")):
        return
    span = field_span(owner, "Path")
    if path:
        stem = re.sub(rb"\.\w{0,8}$", b"", path.rstrip())
        fix = replacing("End the path in `.mdl`", span, b'"%b.mdl"' % stem)
        yield MODEL_PATH_EXTENSION.at(span, f"the path of {own_name(node)} does not end in `.mdl` or `.mdx`", fix)
    elif node.kind is PARTICLE_EMITTER and not node.damaged and not owner.damaged:
        yield MODEL_PATH_EXTENSION.at(span, f"{own_name(node)} has no `Path` to a model")


@checks_blocks(ATTACHMENT, PARTICLE_EMITTER, even_damaged=True)
def model_paths(nodes: list[Entity]) -> Iterator[Report]:
    for node in nodes:
        if "EmitterUsesTGA" not in node.items:
            yield from faulty_model_path(node)


def report_face_path(block: Entity) -> Report:
    return FACE_FX_PATH.at(field_span(block, "Path"), "this path does not end in `.facefx` or `.facefx_ingame`")


@checks_blocks(FACE_FX, even_damaged=True)
def face_paths(blocks: list[Entity]) -> Iterator[Report]:
    for block in blocks:
        path = block.string("Path")
        if path and not path.lower().endswith(FACE_EXTENSIONS):
            yield report_face_path(block)


@fact(EVENT_OBJECT)
def _never_fires(event: Entity) -> bool:
    track = event.child("EventTrack")
    if event.broken:
        return False
    if track is None:
        return not event.damaged
    return not track.damaged and not track.row_count


@checks_model(_never_fires, hierarchy.nodes, is_sound)
def empty_events(model: Model, empty: tuple[bool, ...], nodes: Nodes | None, sound: bool) -> Iterator[Report]:
    for _, event, _ in flagged(model, _never_fires, empty):
        id_ = spaces.index_of(model, Space.NODE, Target(event))
        yield EMPTY_EVENT_TRACK.at(
            (event.child("EventTrack") or event).name_span(),
            f"{own_name(event)} has no time at which it fires",
            deleting("Delete this event", Space.NODE, id_) if sound and nodes and nodes.is_regular else None,
        )


@checks_blocks(EVENT_OBJECT, even_damaged=True)
def event_names(events: list[Entity]) -> Iterator[Report]:
    for event in events:
        if event.name is not None and not _EVENT_NAME.match(event.name):
            types = listed([f"`{name}`" for name in EVENT_TYPES], "or")
            has_type = event.label[:3].upper() in EVENT_TYPES
            fault = "needs one free character and a four-character id" if has_type else f"does not start with {types}"
            yield EVENT_NAME.at(event.arg_span(event.head), f'"{excerpt(event.name)}" {fault}')


@checks_blocks(COLLISION_SHAPE)
def collision_shapes(shapes: list[Entity]) -> Iterator[Report]:
    for shape in shapes:
        form, points = shape.choice("shape"), shape.child("Vertices")
        if form is None or (points and points.damaged):
            continue
        count = points.row_count if points else 0
        wanted = 1 if form == "Sphere" else 2
        if count != wanted:
            message = f"a `{form}` takes {counted(wanted, 'point')}, but {own_name(shape)} has {count:,}"
            yield COLLISION_SHAPE_FAULT.at((points or shape).name_span(), message)
        elif form in ("Sphere", "Cylinder") and (shape.number("BoundsRadius") or 0) <= 0:
            message = f"{own_name(shape)} is a `{form}`, which needs a `BoundsRadius` above 0"
            yield COLLISION_SHAPE_FAULT.at(field_span(shape, "BoundsRadius"), message)
