from base64 import b64decode

import numpy as np
import pytest
from PIL import Image

from mdl_ls.api.settings import Settings
from mdl_ls.preview.pictures import LONGEST_SIDE, NOT_FOUND
from tests.preview.page import Page

SKIN = "Art\\Skin.blp"
RED, BLUE = (255, 0, 0, 128), (0, 0, 255, 0)


def paint(path, colour, size=(4, 2)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", size, colour).save(path, "TGA")


def shown(message):
    picture = message["picture"]
    pixels = np.frombuffer(b64decode(picture["pixels"]), np.uint8).reshape(picture["height"], picture["width"], 4)
    assert message["problem"] is None
    return pixels.shape[1::-1], tuple(pixels[-1, -1])


def looking_again(page, settings=None):
    page.preview.look_again(settings)
    return page.textures()


@pytest.fixture
def page(tmp_path):
    return Page(f'Textures {{ Bitmap {{ Image "{SKIN}", }} Bitmap {{ ReplaceableId 1, }} }}', tmp_path / "unit.mdl")


def test_a_file_is_sent_when_it_appears_changes_and_goes(page, tmp_path):
    file = tmp_path / "art" / "SKIN.tga"
    assert page.textures() == {SKIN: {"type": "texture", "file": SKIN, "picture": None, "problem": NOT_FOUND}}
    assert looking_again(page) == {}
    paint(file, RED)
    assert shown(looking_again(page)[SKIN]) == ((4, 2), RED)
    assert looking_again(page) == {}
    paint(file, BLUE)
    assert shown(looking_again(page)[SKIN]) == ((4, 2), BLUE)
    file.write_bytes(b"BLP1 cut short")
    assert looking_again(page)[SKIN]["problem"].startswith("Not readable: ")
    assert looking_again(page) == {}
    file.unlink()
    assert looking_again(page)[SKIN]["problem"] == NOT_FOUND


def test_a_file_is_sent_once_for_as_long_as_it_is_named(page, tmp_path):
    paint(tmp_path / "Art" / "Skin.tga", RED)
    assert list(page.textures()) == [SKIN]
    page.replace("ReplaceableId 1", f'Image "{SKIN}", WrapWidth')
    assert page.textures() == {}
    paint(tmp_path / "Art" / "New.tga", BLUE)
    page.replace("Skin", "New")
    page.replace("Skin", "New")
    assert [shown(message)[1] for message in page.textures().values()] == [BLUE]
    page.replace("New", "Skin")
    assert list(page.textures()) == [SKIN]


def test_the_games_data_may_be_supplied_later(page, tmp_path_factory):
    game = tmp_path_factory.mktemp("game")
    paint(game / "Art" / "Skin.tga", RED)
    assert page.textures()[SKIN]["picture"] is None
    assert shown(looking_again(page, Settings(game_data=(str(game),)))[SKIN]) == ((4, 2), RED)


def test_a_large_texture_is_made_smaller_and_keeps_its_colour_under_no_alpha(page, tmp_path):
    paint(tmp_path / "Art" / "Skin.tga", BLUE, (2 * LONGEST_SIDE, 8))
    assert shown(page.textures()[SKIN]) == ((LONGEST_SIDE, 4), BLUE)


def test_names_in_a_legacy_code_page_stay_apart():
    page = Page(b'Textures { Bitmap { Image "\xc1.blp", } Bitmap { Image "\xc2.blp", } }')
    assert len(page.textures()) == 2
