"""Real models open in the page, and their meshes look as they do in mdx-m3-viewer."""

import re
from base64 import b64decode, b64encode

import numpy as np
import pytest
from PIL import Image

from tests.corpus import CORPUS, ROOT, corpus_cases, corpus_files, needs_corpus
from tests.editors.drawing.models import bone, keys, layer, material, model, paint, square
from tests.editors.drawing.pages import BACKDROP
from tests.preview.messages import text_in

# Of the pixels that either picture covers, at most this share differs by more than this in some channel, out of 255.
SHARE, LEVELS = 0.04, 24
# The peer takes materials apart, and draws the additive layers of all geosets last. They then shine through the skirt.
LAYERED_SHARES = {"HeroSpecblue": 0.2}
TEXTURE_SIDE = 16


def coarse(message):
    """A small texture, or black for a missing one. Then both filter it alike, and neither needs a stand-in."""
    image = Image.new("CMYK", (1, 1), (0, 0, 0, 255))  # Pillow would weight RGBA by its alpha.
    if picture := message["picture"]:
        image = Image.frombytes("CMYK", (picture["width"], picture["height"]), b64decode(picture["pixels"]))
    texels = np.array(image.resize((TEXTURE_SIDE, TEXTURE_SIDE), Image.Resampling.BOX))
    if "_orm" in message["file"].lower():
        texels[..., 3] = 0  # No team colour, since the peer paints the edge of its mask black.
    pixels = b64encode(texels.tobytes()).decode()
    return message | {"picture": {"width": TEXTURE_SIDE, "height": TEXTURE_SIDE, "pixels": pixels}, "problem": None}


@pytest.fixture(scope="module")
def share_that_differs(drawing):
    with drawing.ours(160, 222) as view, drawing.peer() as peer:
        view.use_plain_backdrop()
        view.switch_off("effects", "lighting")

        def share_that_differs(text, path):
            view.open(text, path, coarse)
            view.go_to_stand()
            ours = view.pixels()
            theirs = peer.pixels(view, ours.shape[1::-1], meshes_only=True)
            covered = ((ours != BACKDROP) | (theirs != BACKDROP)).any(axis=-1).sum()
            assert covered > 200
            return (np.abs(ours - theirs).max(axis=-1) > LEVELS).sum() / covered

        yield share_that_differs


@pytest.mark.parametrize(
    "path", corpus_cases(choose=lambda _: sorted(CORPUS.glob("textured/*/*.mdx"))), ids=lambda path: path.stem
)
def test_meshes_have_the_pixels_of_the_peer(share_that_differs, path):
    # The peer ignores the flag, and shows a geoset's stored colour even if that is switched off.
    text = re.sub(rb"SphereEnvMap,|// mdx: color=\S+", b"", text_in(path))
    share = share_that_differs(text, path)
    assert share <= LAYERED_SHARES.get(path.stem, SHARE)


@pytest.mark.parametrize("flag", ["Billboarded", "BillboardedLockX", "BillboardedLockY", "BillboardedLockZ"])
def test_billboards_turn_as_in_the_peer(share_that_differs, flag, tmp_path):
    paint(tmp_path, halves=[(255, 0, 0), (0, 0, 255)])
    # Under a parent that is turned, the peer's locked billboards depend on whichever it worked out last.
    turned = bone(0, keys("Rotation", "Linear", "0: { 0.1, 0.2, 0.3, 0.927362 }") if flag == "Billboarded" else "")
    materials = [material(layer(0, "None", "TwoSided,"))]
    text = model(["halves.tga"], materials, square(0, bone=1, y=20), turned, bone(1, "Parent 0,", f"{flag},"))
    assert share_that_differs(text, tmp_path / f"{flag}.mdl") <= SHARE


def assert_all_open(drawing, paths):
    with drawing.ours(32, 96) as view:
        view.press(*"wnbamec")
        for path in paths:
            view.frame()
            view.open(text_in(path))
            assert view.errors == [], path.name
            assert (
                view.page.get_by_label("Sequence").locator("option").count() == len(view.messages[0]["sequences"]) + 1
            )


def test_every_case_and_example_opens(drawing):
    assert_all_open(drawing, [*ROOT.glob("tests/cases/*.md[lx]"), *ROOT.glob("examples/**/*.mdl")])


@needs_corpus
def test_every_real_model_opens(drawing):
    assert_all_open(drawing, corpus_files("mdl", "mdx", "fixtures"))
