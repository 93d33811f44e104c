from contextlib import suppress
from functools import partial

import pytest
from pygls.exceptions import JsonRpcException

from mdl_ls import MdlError, mdl_to_mdx, mdx_to_mdl
from mdl_ls.api.lost_comments import lost_comments
from tests.corpus import each_file
from tests.lsp import execute, opened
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


async def test_a_damaged_file_is_shown_and_replaced_only_by_an_export_of_another_model(client, path):
    path.write_bytes(MDX[:-5])
    view = await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri())
    assert view["text"].startswith("// DAMAGED: what follows")
    for request in ({"text": CLEAN, "baseHash": view["hash"]}, {"text": view["text"], "sourceName": "a.mdl"}):
        with pytest.raises(JsonRpcException, match="save under a new name"):
            await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), **request)
    assert path.read_bytes() == MDX[:-5]
    await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=CLEAN, sourceName="a.mdl")
    assert path.read_bytes() == mdl_to_mdx(CLEAN.encode())


async def test_an_unreadable_file_and_markdown_are_refused(client, path):
    path.write_bytes(MDX[:10])
    with pytest.raises(JsonRpcException, match=r"Banner\.MDX: the VERS chunk at byte 4 is cut short"):
        await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri())
    path.write_text("# Notes\n")
    with pytest.raises(JsonRpcException, match="Markdown"):
        await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=CLEAN)
    assert path.read_text() == "# Notes\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("BlendTime 150,", "BlendTime 150, // mdl-ls: ignore[missing-death]"),
        ("BlendTime 150,", "// BlendTime 150,"),
        ("BlendTime 150,", "BlendTime /* slow */ 150,"),
        ("BlendTime 150,", 'BlendTime 150, // "quoted"'),
        ("// mdx: escaped", "// mdx: escaped for now"),
        ("// mdx: escaped", "// old // mdx: escaped"),
        ("{ 0, 0, 0 },", "{ 0, 0, 0 }, // the foot"),
    ],
)
async def test_comments_are_dropped_only_if_the_client_allows_it(client, path, old, new):
    view = (await execute(client, "mdl.viewMdxAsMdl", uri=path.as_uri()))["text"]
    save = partial(execute, client, "mdl.saveMdlAsMdx", uri=path.as_uri())
    await save(text=view, refuseComments=True)
    line = view[: view.index(old)].count("\n") + 1
    with pytest.raises(JsonRpcException, match=f"comment on line {line} would be lost") as refused:
        await save(text=view.replace(old, new, 1), refuseComments=True)
    assert (refused.value.data, path.read_bytes()) == ({"code": "has-comments"}, MDX)
    await save(text=view.replace(old, new, 1))


@each_file("mdx")
def test_a_real_model_has_no_comments_to_lose(path):
    with suppress(MdlError):
        assert not list(lost_comments(mdx_to_mdl(path.read_bytes())))


async def test_a_refused_export_starts_with_its_source_and_the_first_fault(client, path):
    text = CLEAN.replace("BlendTime", "Blend").replace("FilterMode", "Filter")
    with pytest.raises(JsonRpcException) as refused:
        await execute(client, "mdl.saveMdlAsMdx", uri=path.as_uri(), text=text, sourceName="source.mdl")
    assert refused.value.message.startswith("source.mdl: line ")


@pytest.mark.parametrize(("name", "is_offered"), [("a.mdl", True), ("a.mdx", False)])
async def test_a_view_offers_no_fix_that_a_save_would_undo(client, tmp_path, name, is_offered):
    (tmp_path / "mdl-ls.toml").write_text('dialect = "game"')
    text = CLEAN.replace("FormatVersion 800", "FormatVersion 1100").replace("MaterialID 0", "MaterialID $09")
    text = text.replace("static TextureID 0,", "static TextureID 0, ShaderTypeId 1,")
    document = await opened(client, text, (tmp_path / name).as_uri())
    titles = [action.title for action in await document.actions("quickfix")]
    assert titles
    assert any(title.startswith("Ignore") for title in titles) == is_offered
    assert any(found.code == "dialect-mismatch" for found in document.diagnostics) == is_offered
