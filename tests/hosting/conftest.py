import pytest

from mdl_ls.hosting import model_feed, page


@pytest.fixture(autouse=True)
def all_textures_in_one_reply(monkeypatch):
    monkeypatch.setattr(model_feed, "_TEXTURE_SECONDS", 600)


@pytest.fixture
def page_folder(tmp_path_factory, monkeypatch):
    """In place of the built page, which needs Node."""
    folder = tmp_path_factory.mktemp("page")
    for name in ("index.html", "preview.js", "preview.css", "three.js-licence"):
        (folder / name).write_text(f"the {name}")
    monkeypatch.setattr(page, "FOLDER", folder)
    return folder
