"""What pages get as a file changes on disk."""

import asyncio

import numpy as np
import pytest

import mdl_ls
from mdl_ls.hosting import channel
from mdl_ls.preview import Preview
from tests.corpus import ROOT
from tests.hosting.pages import PageOfFile, by_type
from tests.mapdata import builder
from tests.mapdata.builder import terrain
from tests.maps.archives import packed_map
from tests.preview.page import floats, uints
from tests.textures.builder import gradient, tga

TORCH = (ROOT / "examples" / "torch.mdl").read_bytes()
PLACEMENTS = (ROOT / "examples" / "war3map.doo").read_bytes()


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(channel, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(channel, "_LEAST_LOOK_SECONDS", 0)
    monkeypatch.setattr(channel, "_LOOK_SHARE", 1)


@pytest.fixture
def model(tmp_path):
    (path := tmp_path / "Факел.MDL").write_bytes(TORCH)
    return path


def renamed(name):
    return TORCH.replace(b'Anim "Stand"', b'Anim "%b"' % name)


async def test_a_page_that_has_not_asked_gets_only_the_last_change(model):
    page = PageOfFile(model)
    await page.news()
    await page.news("quick")
    for name in (b"A", b"BB", b"CCC"):
        model.write_bytes(renamed(name))
        assert (await page.news("quick"))["scene"]["sequences"][0]["name"] == name.decode()
    [update] = (await page.ask(type="news"))["messages"]
    assert (update.keys(), update["sequences"][0]["name"]) == ({"type", "sequences"}, "CCC")
    assert "meshes" in (await page.news("new"))["scene"]


async def test_pages_that_have_left_are_forgotten(model):
    page = PageOfFile(model)
    for name in range(channel._MOST_PAGES + 1):
        await page.news(str(name))
    assert "meshes" in (await page.news("0"))["scene"]


async def test_a_texture_shows_when_its_file_appears(model):
    model.write_bytes(b'Textures 1 { Bitmap { Image "art\\wood.blp", } }')
    page = PageOfFile(model)
    assert (await page.news())["texture"]["picture"] is None
    (model.parent / "Art").mkdir()
    (model.parent / "Art" / "Wood.tga").write_bytes(tga(gradient(16, 8)))
    assert (await page.news())["texture"]["picture"]["width"] == 16


async def test_a_file_that_goes_or_breaks_leaves_its_picture(tmp_path):
    (path := tmp_path / "torch.mdx").write_bytes(mdl_ls.mdl_to_mdx(TORCH))
    page = PageOfFile(path)
    await page.news()
    path.unlink()
    assert await page.ask(type="news") == {"title": "torch.mdx", "problem": "no such file or directory", "messages": []}
    path.write_bytes(b"")
    assert "empty" in (await page.ask(type="news"))["problem"]
    path.write_bytes(mdl_ls.mdl_to_mdx(renamed(b"Back")))
    reply = await page.ask(type="news")
    assert (reply["problem"], by_type(reply)["scene"].keys()) == (None, {"type", "sequences"})


async def test_a_member_follows_its_packed_map(tmp_path):
    model = b'Textures 1 { Bitmap { Image "Art\\wood.blp", } }'
    (packed := tmp_path / "Arena.w3x").write_bytes(packed_map({"a.mdl": model, "art\\wood.tga": tga(gradient(16, 8))}))
    page = PageOfFile(packed / "a.mdl")
    assert (await page.news())["texture"]["picture"]["width"] == 16
    packed.write_bytes(packed_map({"a.mdl": TORCH}))
    assert (await page.news())["scene"]["overview"]["name"] == "Torch"


async def test_a_fault_of_ours_does_not_end_the_preview(model, monkeypatch, caplog):
    page = PageOfFile(model)
    with monkeypatch.context() as patch:
        patch.setattr(Preview, "update", lambda *_: 1 / 0)
        assert "could not be drawn" in (await page.ask(type="news"))["problem"]
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    assert "meshes" in (await page.news())["scene"]


async def test_what_is_clicked_lights_up_and_stays_lit(model):
    page = PageOfFile(model)
    await page.news()
    waiting = asyncio.ensure_future(page.news())
    for pick in ({"kind": "geoset", "index": 99}, {"kind": "other"}, {"kind": "geoset", "index": 0}):
        await page.ask(type="pick", pick=pick)
    assert (await waiting)["focus"]["geosets"] == [0]
    assert page.clicked == [TORCH[: TORCH.index(b"\nGeoset {")].count(b"\n") + 2]
    model.write_bytes(renamed(b"Long" * 50))
    assert (await page.news()).keys() == {"scene"}


async def test_placements_lie_on_their_map(tmp_path):
    (path := tmp_path / "war3map.doo").write_bytes(PLACEMENTS)
    page = PageOfFile(path)
    alone = await page.news()
    assert (alone["ground"]["terrain"], uints(alone["placements"]["typeIndices"]).tolist()) == (
        None,
        [0, 0, 0, 1, 2, 3],
    )
    assert np.isnan(floats(alone["placements"]["places"], 2)[-1]).all()

    (tmp_path / "war3map.w3e").write_bytes(terrain(96, 64, -2048, -4096))
    (tmp_path / "war3mapMap.tga").write_bytes(tga(gradient(16, 16)))
    (tmp_path / "war3map.w3d").write_bytes(builder.objects(".w3d", {"LRrk": {"dnam": "|cffff0000<b>Камень|r"}}))
    (tmp_path / "war3map.w3i").write_bytes(builder.info())
    ground, placements = (await page.news()).values()
    assert ground["terrain"] == {"west": -2048, "south": -4096, "east": 10240, "north": 4096}
    assert ground["playable"] == {"west": -1280, "south": -3584, "east": 9472, "north": 3072}
    assert ground["minimap"]["width"] == 16
    assert placements["types"][1] == {"id": "LRrk", "name": "<b>Камень"}
    assert floats(placements["places"], 2)[3:].tolist() == [[-320, 96], [0, 256], [-2048 + 34 * 128, -4096 + 33 * 128]]

    await page.ask(type="pick", pick={"record": 3})
    assert ((await page.news())["record"]["index"], page.clicked) == (3, [7])


@pytest.mark.parametrize("damaged", [b"", terrain(64, 64, 0, 0)[:-1], terrain(0, 64, 0, 0), terrain(8, 8, np.nan, 0)])
async def test_damaged_terrain_leaves_the_dots(tmp_path, damaged):
    for name, data in {"war3map.doo": PLACEMENTS, "war3map.w3i": builder.info(), "war3map.w3e": damaged}.items():
        (tmp_path / name).write_bytes(data)
    news = await PageOfFile(tmp_path / "war3map.doo").news()
    assert (news["ground"]["terrain"], len(news["placements"]["types"])) == (None, 4)
