"""The preview's page in any host, and files whose picture has a known thing in its middle."""

import json

import doo_support
from tests.editors.files import as_json
from tests.mapdata.builder import NAMED_PLACEMENTS

_GEOSET = """Geoset {
\tVertices 4 {
\t\t{ 0, -%(size)d, -%(size)d },
\t\t{ 0, %(size)d, -%(size)d },
\t\t{ 0, %(size)d, %(size)d },
\t\t{ 0, -%(size)d, %(size)d },
\t}
\tFaces 1 6 { Triangles { { 0, 1, 2, 0, 2, 3 }, } }
\tMaterialID 0,
}
"""
SHIELD = (
    """Version { FormatVersion 800, }
Model "Shield" { BlendTime 150, }
Sequences 1 { Anim "<b>Stand" { Interval { 0, 1000 }, } }
Textures 1 { Bitmap { Image "", ReplaceableId 1, } }
Materials 1 { Material { Layer { FilterMode None, TwoSided, static TextureID 0, } } }
"""
    + (_GEOSET % {"size": 2}).replace("\t\t{ 0,", "\t\t{ -1,")
    + _GEOSET % {"size": 50}
)
"""Geoset 1 covers geoset 0."""
SHIELD_LINE = SHIELD[: SHIELD.rindex("Geoset {")].count("\n") + 1

_RECORDS = [{"type": id_, "position": [x, 0, 0]} for id_, x in (("LTlt", -900), ("B000", 0), ("LTlt", 900))]
GROVE = NAMED_PLACEMENTS | {"war3map.doo": doo_support.dumps(doo_support.from_json(json.dumps({"doodads": _RECORDS})))}
GROVE_TEXT = as_json(GROVE["war3map.doo"])
OAK_LINE = GROVE_TEXT[: GROVE_TEXT.index("B000")].count("\n") + 1


class PreviewPage:
    def __init__(self, root):
        """`root` is a page or a frame."""
        self.root = root
        self.label = root.locator(".focus-label")
        self.viewport = root.locator(".viewport")
        self.problem = root.locator(".page-problem")
        self.sequences = root.locator("select.sequences")
        self.types = root.locator(".type-list li")
        self.summary = root.locator(".type-list footer")

    def click_middle(self):
        self.viewport.click()  # It waits for two frames first, so all that has come is drawn.
        self.root.locator(".toolbar").hover()  # Or the label would name what the mouse is on.
