"""A stand-in for the page: it takes messages as JSON, and holds them to what `scene.ts` promises."""

import json
from base64 import b64decode
from graphlib import TopologicalSorter
from pathlib import Path
from typing import get_args

import numpy as np

from mdl_ls.api.settings import DEFAULTS
from mdl_ls.model import Model
from mdl_ls.preview import Pick, Preview
from mdl_ls.syntax import parse
from tests.markup import encoded
from tests.mutations import random_edit

EVERYTHING = (Path(__file__).parent / "everything.mdl").read_text()
PICK_KINDS = get_args(Pick.__annotations__["kind"])


def floats(text, width=1):
    array = np.frombuffer(b64decode(text), "<f4")
    return array.reshape(-1, width) if width > 1 else array


def uints(text, width=1):
    array = np.frombuffer(b64decode(text), "<u4")
    return array.reshape(-1, width) if width > 1 else array


def key_times(keys):
    return np.frombuffer(b64decode(keys["times"]), "<f8")


def _exact(digits):
    assert abs(int(digits)) < 2**53
    return int(digits)


def received(message):
    return json.loads(json.dumps(message, allow_nan=False, ensure_ascii=False).encode(), parse_int=_exact)


class Page:
    def __init__(self, text, path=None, settings=DEFAULTS):
        self.preview, self.scene, self.model = Preview(path, settings), {}, None
        self.data = encoded(text)
        self._show(parse(self.data))

    def _show(self, tree):
        self.model = Model(tree, self.model)
        update = received(self.preview.update(self.model))
        for name, parts in (update or {}).items():
            if isinstance(parts, list):
                kept = [part for part in parts if isinstance(part, int)]
                assert len(kept) == len(set(kept))
                self.scene[name] = [self.scene[name][part] if isinstance(part, int) else part for part in parts]
            elif name != "type":
                self.scene[name] = parts
        return update

    def edit(self, start, end, text):
        self.data = self.data[:start] + text + self.data[end:]
        return self._show(self.model.tree.edit(start, end, text))

    def replace(self, old, new):
        start = self.data.index(old.encode())
        return self.edit(start, start + len(old.encode()), new.encode())

    def focus(self, offset):
        return received(self.preview.focus(offset))

    def textures(self):
        return {message["file"]: received(message) for message in iter(self.preview.next_texture, None)}


def tracks_in(part):
    if isinstance(part, dict) and "under" in part:
        yield part
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from tracks_in(inner)


def _assert_within(indices, parts):
    assert all(index is None or 0 <= index < len(parts) for index in indices)


def _assert_sound_track(track, scene):
    if keys := track.get("keys"):
        times, played = key_times(keys), uints(keys["played"], 2)
        size = len(times) * len(track["under"])
        assert size
        assert (np.diff(times) >= 0).all()
        for name in ("values", "arriving", "leaving"):
            assert np.isfinite(floats(keys[name])).all()
            assert len(floats(keys[name])) == size * (name == "values" or keys["blend"] in ("bezier", "squad"))
        assert keys["lap"] is None or keys["lap"] > 0
        assert len(played) == (1 if keys["lap"] else len(scene["sequences"]))
        assert ((played[:, 0] <= played[:, 1]) & (played[:, 1] <= len(times))).all()


def _assert_sound_mesh(mesh):
    blends, starts = uints(mesh["vertexBlends"]), uints(mesh["blendStarts"])
    lists = [(mesh["positions"], 3), (mesh["normals"], 3), *((uvs, 2) for uvs in mesh["uvSets"])]
    for text, width in lists + [(mesh["tangents"], 4)] * bool(mesh["tangents"]):
        assert floats(text, width).shape == (len(blends), width)
        assert np.isfinite(floats(text)).all()
    assert mesh["uvSets"]
    assert (uints(mesh["triangles"], 3) < len(blends)).all()
    assert (blends < len(starts) - 1).all()
    assert list(starts) == sorted(starts)
    assert starts[-1] == len(uints(mesh["blendBones"])) == len(floats(mesh["blendWeights"]))
    assert (uints(mesh["blendBones"]) < len(mesh["bones"])).all()


def _assert_sound_nodes(scene):
    numbered = [node for node in scene["nodes"] if node["id"] is not None]
    parents = {node["id"]: [node["parent"]] for node in numbered}
    assert len(parents) == len(numbered)
    TopologicalSorter(parents).prepare()  # It raises for a loop.
    for node in scene["nodes"]:
        assert node["parent"] is None or node["parent"] in parents
        _assert_within([node.get("particles", {}).get("texture")], scene["textures"])
        _assert_within([node.get("ribbon", {}).get("material")], scene["materials"])


def assert_sound(scene):
    for track in tracks_in(scene):
        _assert_sound_track(track, scene)
    for mesh, geoset in zip(scene["meshes"], scene["geosets"], strict=True):
        _assert_sound_mesh(mesh)
        _assert_within([geoset["material"]], scene["materials"])
    for layer in [layer for material in scene["materials"] for layer in material["layers"]]:
        _assert_within([layer["textureAnim"]], scene["textureAnims"])
        for track in [layer["texture"], *list((layer["hd"] or {}).values())[:5]]:
            indices = [*track["under"], *(floats(track["keys"]["values"]) if "keys" in track else ())]
            _assert_within([index for index in indices if index != -1], scene["textures"])
    assert all(sequence["start"] <= sequence["end"] for sequence in scene["sequences"])
    _assert_sound_nodes(scene)


def assert_sound_focus(focus, scene):
    _assert_within(focus["geosets"], scene["geosets"])
    _assert_within(focus["nodes"], scene["nodes"])
    for name in ("texture", "camera", "sequence"):
        _assert_within([focus[name]], scene[name + "s"])
    for part in focus["parts"]:
        count = len(uints(scene["meshes"][part["geoset"]]["vertexBlends"]))
        assert (uints(part["vertices"]) < count).all()
        assert (uints(part["triangles"], 3) < count).all()
    if curve := focus["curve"]:
        _assert_sound_track(curve["track"], scene)
        assert len(curve["channels"]) == len(curve["track"]["under"])
        if curve["key"] is not None and (time := focus["clock"] or focus["time"]):
            assert key_times(curve["track"]["keys"])[curve["key"]] == time
    assert focus["label"] or not any(value or value == 0 for name, value in focus.items() if name != "type")


def assert_links_hold(page, rng, count):
    for _ in range(count):
        assert_sound_focus(page.focus(rng.randint(0, len(page.data))), page.scene)
        picked = page.preview.picked(Pick(rng.choice(PICK_KINDS), rng.randint(-1, 4), rng.randint(-1, 9)))
        assert picked is None or 0 <= picked[0] < picked[1] <= len(page.data)


def assert_follows_edits(data, rng, edits=2):
    page = Page(data)
    for _ in range(edits):
        page.edit(*random_edit(rng, page.data))
        assert_sound(page.scene)
        assert_links_hold(page, rng, 10)
    assert page.scene == Page(page.data).scene
