"""Lights that cannot fade, and cameras that cannot see."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.edits import Edit, splice
from mdl_ls.edits.cameras import aim
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import spelling
from mdl_ls.model.views.framing import framing_of_model
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.helpers import field_span
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.schema.nodes import CAMERA, LIGHT
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import short

LIGHT_ATTENUATION_ORDER = Rule(
    "light-attenuation-order",
    Severity.WARNING,
    """An omnidirectional light's `AttenuationEnd` is not above its `AttenuationStart`.

    The light has no distance to fade over, so it probably looks odd; mdx-m3-viewer and HiveWE both report it. A light
    with 0 for both, or with either animated, is not reported.
    """,
)
LIGHT_ATTENUATION_RANGE = Rule(
    "light-attenuation-range",
    Severity.INFO,
    """A light's `AttenuationStart` is under 80, or its `AttenuationEnd` is over 200.

    This is a rule of thumb from mdx-m3-viewer, with no known harm behind it, so it is off by default.
    """,
    by_default=False,
)
CAMERA_GEOMETRY = Rule(
    "camera-geometry",
    Severity.WARNING,
    """A camera has no position or no target, stands on its target, or has no room between its clip distances.

    It then looks from or at the model's feet, or has no direction or no depth to draw, so the portrait is probably
    blank. The fix puts the camera in front of the model, far enough away to see all of it.
    """,
)

_START, _END = "AttenuationStart", "AttenuationEnd"


def _fading(model: Model, light: Entity, start: float, end: float) -> list[Edit]:
    return [
        splice.set_field(model, light, name, text)
        for name, text in zip((_START, _END), spelling.texts_of([start, end]), strict=True)
    ]


def attenuation_of(light: Entity) -> tuple[float, float]:
    """Its fixed start and end."""
    return light.number(_START) or 0, light.number(_END) or 0


def _is_animated(light: Entity) -> bool:
    return bool(light.child(_START) or light.child(_END))


def report_order(light: Entity, start: float, end: float) -> Report:
    if end < start:
        new_start, new_end = end, start
    elif end > 0:
        new_start, new_end = start / 2, end
    else:
        new_start, new_end = 80, 200
    title = f"Fade from {short(new_start)} to {short(new_end)}"
    fix = Fix(title, partial(_fading, light=light, start=new_start, end=new_end))
    message = f"the light starts to fade at {short(start)}, so it must end further out than {short(end)}"
    return LIGHT_ATTENUATION_ORDER.at(field_span(light, _END), message, None if _is_animated(light) else fix)


def unusual_distances(light: Entity, start: float, end: float) -> Iterator[Report]:
    if start < 80:
        yield LIGHT_ATTENUATION_RANGE.at(field_span(light, _START), f"`{_START}` is {short(start)}, under 80")
    if end > 200:
        yield LIGHT_ATTENUATION_RANGE.at(field_span(light, _END), f"`{_END}` is {short(end)}, over 200")


@checks_blocks(LIGHT)
def attenuation(lights: list[Entity]) -> Iterator[Report]:
    for light in lights:
        if _is_animated(light):
            continue
        start, end = attenuation_of(light)
        if end <= start and (start or end) and light.choice("light") in (None, "Omnidirectional"):
            yield report_order(light, start, end)
        yield from unusual_distances(light, start, end)


def _framing_the_model(model: Model, camera: Entity) -> Iterator[Edit]:
    return aim(model, camera, framing_of_model(model))


def _without_direction(camera: Entity, name: str) -> Report | None:
    target = camera.child("Target")
    if target and target.damaged:
        return None
    ends = {"`Position`": camera, "`Target` position" if target else "`Target`": target}
    lacking = [word for word, end in ends.items() if not (end and ("Position" in end.items or _is_moved(end)))]
    fix = Fix(f"Make {name} frame the whole model", partial(_framing_the_model, camera=camera))
    if lacking:
        message = f"{name} has no {' and no '.join(lacking)}; what is left out reads as {{ 0, 0, 0 }}"
        return CAMERA_GEOMETRY.at(camera.name_span(), message, fix)
    assert target
    if _is_moved(camera) or _is_moved(target) or camera.vector("Position") != target.vector("Position"):
        return None
    message = f"{name} stands on its target, so it looks in no direction"
    return CAMERA_GEOMETRY.at(field_span(target, "Position"), message, fix)


def _is_moved(end: Entity) -> bool:
    return end.child("Translation") is not None


@checks_blocks(CAMERA)
def cameras(entities: list[Entity]) -> Iterator[Report]:
    for camera in entities:
        name = f'camera "{excerpt(camera.label)}"'
        near, far = camera.number("NearClip") or 0, camera.number("FarClip")
        if report := _without_direction(camera, name):
            yield report
        elif near < 0:
            message = f"the `NearClip` of {name} is a distance, and cannot be negative"
            yield CAMERA_GEOMETRY.at(field_span(camera, "NearClip"), message)
        elif far is not None and far <= near:
            message = f"the `FarClip` of {name} must be above its `NearClip`, which is {short(near)}"
            yield CAMERA_GEOMETRY.at(field_span(camera, "FarClip"), message)
