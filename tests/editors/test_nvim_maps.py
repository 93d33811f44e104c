"""Maps in real Neovim: packed ones, the game's data, and files that come and go."""

import pynvim
import pytest

from tests.editors.files import as_json, until
from tests.mapdata.builder import placements, write_map
from tests.maps.archives import packed_map
from tests.maps.models import TEXTURE, binary_model, model

MISSING = "texture-not-found"


def test_members_of_a_packed_map_open_read_only_and_follow_it(nvim):
    text = model("Skin.blp").replace(b"\n", b"\r\n") + b"// \xcf\xf0\xe8\r\n"
    files = {"war3map.doo": placements("LTlt"), "Art\\a.mdl": text, "Art\\b.mdx": binary_model("Skin.blp")}
    (path := nvim.folder / "Arena.W3X").write_bytes(data := packed_map(files))
    for name in ("Art/a.mdl", "Art/b.mdx", "war3map.doo"):
        nvim.command(f"edit Arena.W3X/{name}")
        assert nvim.lua("return { vim.bo.readonly, vim.bo.modifiable, vim.bo.modified }") == [True, False, False]
        if name.startswith("Art"):
            until(lambda: MISSING in nvim.codes())
        with pytest.raises(pynvim.NvimError, match="as a folder"):
            nvim.command("write!")
        nvim.command(f"write copy{name[-4:]}")
    assert path.read_bytes() == data
    assert [(nvim.folder / f"copy{name[-4:]}").read_bytes() for name in files] == list(files.values())

    path.with_suffix(".new").write_bytes(packed_map(files | {"war3map.doo": placements("ATtr"), "Skin.blp": TEXTURE}))
    path.with_suffix(".new").replace(path)
    until(lambda: nvim.text == as_json(placements("ATtr")))
    nvim.command("buffer a.mdl")
    until(lambda: MISSING not in nvim.codes())
    assert nvim.lua("return MESSAGES") == [nvim.message("legacy code page")]


def test_findings_follow_files_and_the_games_data(nvim, tmp_path):
    write_map(tmp_path / "game", {"Textures\\Flame4.blp": TEXTURE})
    nvim.lua('vim.lsp.config("mdl_ls", { init_options = { gameData = { "~/game" } } })')
    write_map(nvim.folder, {"war3mapImported\\Skin.blp": TEXTURE})
    nvim.open("a.mdl", model("Textures\\Skin.blp"))
    until(lambda: MISSING in nvim.codes())

    (nvim.folder / "war3mapImported").rename(nvim.folder / "Textures")
    until(lambda: MISSING not in nvim.codes())
    (nvim.folder / "Textures" / "Skin.blp").unlink()
    until(lambda: MISSING in nvim.codes())
