import pytest
from pygls.exceptions import JsonRpcException

from tests.lsp import execute
from tests.markup import CASES

DOO = (CASES / "v8-drops-and-special.doo").read_bytes()


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "Карта #1 é" / "war3map.DOO"
    path.parent.mkdir()
    path.write_bytes(DOO)
    return path


async def test_view_edit_and_save(client, path):
    view = await execute(client, "mdl.viewDooAsJson", uri=path.as_uri())
    text = view["text"].replace('"life": 0', '"life": 50')
    saved = await execute(client, "mdl.saveJsonAsDoo", uri=path.as_uri(), text=text, baseHash=view["hash"])
    assert [(old, new) for old, new in zip(DOO, path.read_bytes(), strict=True) if old != new] == [(0, 50)]
    assert await execute(client, "mdl.viewDooAsJson", uri=path.as_uri()) == {"text": text, "hash": saved["hash"]}

    for argument, reason in [
        ({"text": view["text"], "baseHash": view["hash"]}, "changed on disk"),
        ({"text": text.replace('"life"', '"live"')}, "live"),
    ]:
        before = path.read_bytes()
        with pytest.raises(JsonRpcException, match=reason) as refused:
            await execute(client, "mdl.saveJsonAsDoo", uri=path.as_uri(), **argument)
        assert (refused.value.code, path.read_bytes()) == (-32803, before)

    await execute(client, "mdl.saveJsonAsDoo", uri=path.as_uri(), text=text.replace('"flags": 4', '"flags": 0'))
    assert "script" in client.messages[-1].message


async def test_a_damaged_file_is_shown_and_never_saved(client, path):
    path.write_bytes(DOO[:90])
    view = await execute(client, "mdl.viewDooAsJson", uri=path.as_uri())
    with pytest.raises(JsonRpcException, match="incomplete"):
        await execute(client, "mdl.saveJsonAsDoo", uri=path.as_uri(), text=view["text"])
    with pytest.raises(JsonRpcException, match=r"gone\.doo: no such file"):
        await execute(client, "mdl.viewDooAsJson", uri=path.with_name("gone.doo").as_uri())


async def test_a_name_stays_on_one_line_in_the_notice_of_trailing_bytes(client, tmp_path):
    path = tmp_path / "a\nb.doo"
    path.write_bytes(DOO + b"xyz")
    await execute(client, "mdl.viewDooAsJson", uri=path.as_uri())
    assert client.messages[-1].message.startswith("a\\nb.doo: there is more after the end")
