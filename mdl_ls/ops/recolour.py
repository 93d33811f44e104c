"""Turns or sets the hue of the colours that a model stores as numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated

import numpy as np

from mdl_ls.edits import Edit, rows
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, describe, implied, spaces
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.refs.usage import uses_in
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Floats, Marks, spelling
from mdl_ls.model.views.curves import control_points, slopes
from mdl_ls.model.views.material import Material
from mdl_ls.model.views.track import Track
from mdl_ls.ops.engine import NODES, Arg, Cursor, Operation, Prompt, Result, Which
from mdl_ls.schema import Field, Space
from mdl_ls.schema.emitters import PARTICLE_EMITTER, PARTICLE_EMITTER2, POPCORN_EMITTER, RIBBON_EMITTER
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.header import MODEL
from mdl_ls.schema.nodes import LIGHT
from mdl_ls.schema.types import COLOR
from mdl_ls.syntax import Statement, to_float
from mdl_ls.wording import printable, short, some_of

Paint = Callable[[Floats], Floats]
"""From rows of blue, green and red to new ones."""

_COLOURED_NODES = (LIGHT, PARTICLE_EMITTER2, RIBBON_EMITTER)
_DRAWN_ELSEWHERE = (PARTICLE_EMITTER, POPCORN_EMITTER)
_PRIMARIES = np.array([240, 120, 0])
"""The hues of blue, green and red."""
_GREY = 0.5 / 255
"""Parts that are nearer than this show as the same."""
_MOST_NAMED = 4


@np.errstate(all="ignore")
def _has_hue(colours: Floats) -> Marks:
    return np.asarray(np.isfinite(colours).all(axis=1) & (np.ptp(colours, axis=1) > _GREY))


def _hues(colours: Floats) -> Floats:
    """In degrees, as a colour picker gives them."""
    each, strongest = np.arange(len(colours)), colours.argmax(axis=1)
    lean = colours[each, strongest - 1] - colours[each, strongest - 2]
    return np.asarray(_PRIMARIES[strongest] + 60 * lean / np.ptp(colours, axis=1))


@np.errstate(all="ignore")
def _painted(colours: Floats, turn: float, hue: float | None) -> Floats:
    """The strongest and the weakest part keep their values, and so saturation and brightness stay."""
    hues = _hues(colours) + turn % 360 if hue is None else np.full(len(colours), hue)
    away = np.abs((hues[:, None] - _PRIMARIES + 180) % 360 - 180)
    share = np.clip(2 - away / 60, 0, 1).round(9)
    new = colours.max(axis=1, keepdims=True) * share + colours.min(axis=1, keepdims=True) * (1 - share)
    return np.where(_has_hue(colours)[:, None], new, colours)


def _respelled(old: implied.Spelling, paint: Paint) -> implied.Spelling:
    before = np.array([list(map(to_float, old))])
    if not _has_hue(before)[0]:
        return old
    after = paint(before)
    stays = (spelling.as_stored(before) == spelling.as_stored(after))[0]
    return [text if same else new for text, new, same in zip(old, spelling.texts_of(after), stays, strict=True)]


def _in_line(owner: Entity, line: Statement, paint: Paint) -> Iterator[Edit]:
    for index, text in enumerate(_respelled(line.args, paint)):
        if text != line.args[index]:
            yield Edit(owner.arg_span(line, index), text)


def _in_item(item: mdx_comments.Item | None, field: Field, paint: Paint) -> Iterator[Edit]:
    if item and (old := implied.read_static(item, field)) and (new := _respelled(old, paint)) != old:
        yield Edit(item.span, b"%b=%b" % (item.name.encode(), b",".join(new)))


@np.errstate(all="ignore")
def _in_track(entity: Entity, paint: Paint) -> Iterator[Edit]:
    yield from _in_item(implied.static_item(entity), entity.field, paint)
    track = Track(entity)
    _, values, arriving, leaving = track.keys
    new = paint(values)
    if track.interpolation == "Hermite":  # A slope is no colour, but the control point that it leads to is one.
        painted = slopes(new, *map(paint, control_points(values, arriving, leaving)))
        arriving, leaving = (
            np.where(np.isclose(slope, old, rtol=0, atol=1e-9) | ~np.isfinite(slope), old, slope)
            for slope, old in zip(painted, (arriving, leaving), strict=True)
        )
    else:
        arriving, leaving = paint(arriving), paint(leaving)
    is_written = track.has_tangents[:, None] | (np.arange(9) < 3)
    places = track.first_indices()[:, None] + np.arange(1, 10)
    yield from rows.write_numbers(track, places[is_written], np.hstack([new, arriving, leaving])[is_written])


def _colours(block: Entity) -> Iterator[tuple[Entity, Statement | Entity]]:
    for owner in block.walk():
        for name in owner.items:
            if owner.kind.fields[name].type is COLOR:
                yield from ((owner, item) for item in owner.all(name))


def _recoloured(block: Entity, paint: Paint) -> Iterator[Edit]:
    """Also a tint that is switched off, so that it fits the rest if it is switched on."""
    for owner, item in _colours(block):
        yield from _in_line(owner, item, paint) if isinstance(item, Statement) else _in_track(item, paint)
    if block.kind is GEOSET_ANIM:
        stored = mdx_comments.items_of(block.segment, block.head).get("color")
        yield from _in_item(stored, GEOSET_ANIM.fields["Color"], paint)


def _shows_a_hue(block: Entity) -> bool:
    shown: list[Sequence[float]] = []
    for _, item in _colours(block):
        if isinstance(item, Statement):
            shown.append(list(map(to_float, item.args)))
        elif not implied.is_switched_off(item):
            shown += [implied.numbers_under(item), *Track(item).keys.values.tolist()]
    return bool(_has_hue(np.reshape(shown, (-1, 3))).any())


def _textures_of(model: Model, block: Entity) -> Iterator[str]:
    for space, index in sorted(uses_in(block), key=lambda use: use[1]):
        if space in (Space.MATERIAL, Space.TEXTURE) and (target := spaces.resolve(model, space, index)):
            if space is Space.MATERIAL:
                yield from (name for layer in Material(target.owner).passes for name in _textures_of(model, layer))
            else:
                yield printable(describe.file_name(describe.name(model, target)))


def _some(names: list[str]) -> str:
    return some_of(list(dict.fromkeys(names)), _MOST_NAMED)


def _notes(model: Model, blocks: list[Entity]) -> Iterator[str]:
    """Of what keeps its colour."""
    tinted = {anim.integer("GeosetId") for anim in blocks if anim.kind is GEOSET_ANIM and _shows_a_hue(anim)}
    plain = [block for block in blocks if block.kind in _COLOURED_NODES and not _shows_a_hue(block)]
    geosets = [block for block in blocks if block.kind is GEOSET]
    drawn = [block for block in plain if block.kind is not LIGHT]
    drawn += [geoset for index, geoset in enumerate(geosets) if index not in tinted]

    def named(several: list[Entity]) -> str:
        return _some([describe.described(model, block) for block in several])

    if drawn:
        textures = _some([name for block in drawn for name in _textures_of(model, block)])
        yield f"the colour of {named(drawn)} lies in a texture, which is not changed: {textures or 'none is set'}"
    if lights := [block for block in plain if block.kind is LIGHT]:
        yield f"the light of {named(lights)} is white or grey, which has no hue"
    if others := [block for block in blocks if block.kind in _DRAWN_ELSEWHERE]:
        yield f"the colour of {named(others)} lies in the file that `Path` names, which is not changed"


def _is_effect(node: Entity) -> bool:
    return node.kind in _COLOURED_NODES + _DRAWN_ELSEWHERE


class Recolour(Operation, frozen=True):
    """Turn or set the hue of tints, particles, ribbons and lights.

    Fixed and keyed colours keep their saturation and brightness, so white and grey stay as they are. It says where the
    colour lies in a texture instead. The tints of Popcorn effects and rim lights stay, since tools disagree on which of
    their numbers is red.
    """

    one_of = ("hue", "to")
    hue: Annotated[float | None, Arg("How far to turn each hue. 120 makes red green.", metavar="DEGREES")] = None
    to: Annotated[str | None, Arg("The colour whose hue they all take, such as 0080FF.", metavar="RRGGBB")] = None
    node: Annotated[Sequence[Which], Arg("Only this emitter or light.", NODES, only=_is_effect)] = ()

    def _paint(self) -> Paint:
        if self.to is None:
            return partial(_painted, turn=self.hue or 0, hue=None)
        if not (digits := re.fullmatch(r"#?([0-9A-Fa-f]{6})", self.to.strip())):
            raise MdlError("a colour takes six hexadecimal digits for red, green and blue, such as 0080FF")
        colour = np.array([list(bytes.fromhex(digits[1]))[::-1]]) / 255
        if not _has_hue(colour)[0]:
            raise MdlError(f"{digits[1]} is white, grey or black, which has no hue")
        return partial(_painted, turn=0, hue=_hues(colour)[0])

    def obstacle(self, model: Model) -> str | None:
        self._paint()
        for target in NODES.find_all(model, self.node):
            if not _is_effect(target.owner):
                return f"{describe.described(model, target.owner)} has no colour; name an emitter or a light"
        return None

    def edits(self, model: Model) -> Result:
        blocks = [target.owner for target in NODES.find_all(model, self.node)]
        blocks = blocks or model.blocks(GEOSET, GEOSET_ANIM, *_COLOURED_NODES, *_DRAWN_ELSEWHERE)
        paint, edits, changed = self._paint(), list[Edit](), list[str]()
        for block in blocks:
            if block.kind in (GEOSET_ANIM, *_COLOURED_NODES) and (own := list(_recoloured(block, paint))):
                edits += own
                changed.append(describe.described(model, block))
        if self.to is None:
            summary = f"turned the hue of {_some(changed)} by {short(self.hue or 0)} degrees"
        else:
            summary = f"gave {_some(changed)} the hue of {self.to.strip()}"
        return Result(edits, summary, list(_notes(model, blocks)))

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        block = cursor.heading
        if block and block.kind in _COLOURED_NODES:
            index = NODES.index(cursor.model, Target(block))
            yield Prompt(f"Recolour {describe.described(cursor.model, block)}...", {"node": [index]})
        elif block and block.kind is MODEL:
            yield Prompt("Recolour the model...", {"node": None})
