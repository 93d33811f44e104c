import pytest
from pygls.exceptions import JsonRpcException

from mdl_ls import mdl_to_mdx
from tests.lsp import execute
from tests.markup import CLEAN

MDX = mdl_to_mdx(CLEAN.encode()).replace(b"Banner\0", b"\xbb\xf0\0\0\0\0\0", 1)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "Карта #1 é" / "Banner.MDX"
    path.parent.mkdir()
    path.write_bytes(MDX)
    return path


async def test_view_edit_and_save(client, path):
    view = await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri())
    text = view["text"].replace("BlendTime 150", "BlendTime 151")
    saved = await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=text, baseHash=view["hash"])
    assert [(old, new) for old, new in zip(MDX, path.read_bytes(), strict=True) if old != new] == [(150, 151)]
    assert await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri()) == {"text": text, "hash": saved["hash"]}

    for argument, reason in [
        ({"text": view["text"], "baseHash": view["hash"]}, "changed on disk"),
        ({"text": text.replace("BlendTime", "Blend")}, r"line \d+, column 2: `Blend` is not allowed"),
        ({"text": ""}, "empty"),
    ]:
        before = path.read_bytes()
        with pytest.raises(JsonRpcException, match=reason) as refused:
            await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), **argument)
        assert (refused.value.code, path.read_bytes()) == (-32803, before)


async def test_saving_an_unchanged_view_leaves_every_byte(client, path):
    path.write_bytes(untidy := MDX + b"PREM\0\0\0\0")
    view = await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri())
    saved = await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=view["text"], baseHash=view["hash"])
    assert (saved["hash"], path.read_bytes()) == (view["hash"], untidy)
    zeroed = view["text"].replace("BlendTime 150", "BlendTime 0")
    await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=zeroed)
    assert path.read_bytes() == mdl_to_mdx(zeroed.encode()) != MDX


async def test_export_to_a_new_file(client, path):
    new = path.with_name("new.mdx")
    await execute(client, "mdl.saveMdlAsMdx", uri=new.as_uri(), text=CLEAN)
    assert new.read_bytes() == mdl_to_mdx(CLEAN.encode())


async def test_damage_and_markdown_are_refused(client, path):
    path.write_bytes(MDX[:100])
    with pytest.raises(JsonRpcException, match=r"Banner\.MDX: the MODL chunk at byte 16 is cut short"):
        await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri())
    path.write_text("# Notes\n")
    with pytest.raises(JsonRpcException, match="Markdown"):
        await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=CLEAN)
    assert path.read_text() == "# Notes\n"
