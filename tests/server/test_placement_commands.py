import json
from functools import partial

import pytest
from pygls.exceptions import JsonRpcException

import doo_support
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


def ids_in(path):
    return doo_support.loads(path.read_bytes()).records["id"].tolist()


async def test_a_fresh_id_was_never_in_the_file(client, path):
    content = json.loads((await execute(client, "mdl.viewDooAsJson", uri=path.as_uri()))["text"])
    earlier, kept = ids_in(path), sorted(content["doodads"], key=lambda record: record["id"])[:-1]

    async def save(*added):
        text = json.dumps(content | {"doodads": [*kept, *added]})
        await execute(client, "mdl.saveJsonAsDoo", uri=path.as_uri(), text=text)
        return ids_in(path)[len(kept) :]

    await save()
    assert await save({"type": "ATtr"}) == [max(earlier) + 1]
    assert await save({"type": "ATtr"}) == [max(earlier) + 1]
    assert await save({"type": "LTlt"}, {"type": "ATtr"}) == [max(earlier) + 2, max(earlier) + 1]
    await save()
    assert await save({"type": "BTtw"}) == [max(earlier) + 3]


async def test_a_deleted_file_is_made_again_only_on_request(client, path):
    view = await execute(client, "mdl.viewDooAsJson", uri=path.as_uri())
    save = partial(execute, client, "mdl.saveJsonAsDoo", uri=path.as_uri(), text=view["text"])
    path.unlink()
    with pytest.raises(JsonRpcException, match="changed on disk"):
        await save(baseHash=view["hash"])
    await save(baseHash=view["hash"], create=True)
    assert path.read_bytes() == DOO
    with pytest.raises(JsonRpcException) as refused:
        await save(baseHash="", create=True)
    assert refused.value.data == {"code": "changed-on-disk"}


async def test_findings_follow_the_settings_and_count_columns_as_the_client_does(client, path):
    async def found(members):
        text = '{"doodads": [{"type": "LTlt", "id": 1},\n{"note": "\U0001f332", "type": "LTlt", ' + members + "}]}"
        diagnostics = await execute(client, "mdl.checkDooJson", uri=path.as_uri(), text=text)
        return [(each.get("code"), each["severity"], *each["range"]["start"].values()) for each in diagnostics]

    assert await found('"id": 2') == []
    assert await found('"id": 1') == [("doo-odd-value", 3, 1, 31)]
    path.with_name("mdl-ls.toml").write_text('ignore = ["all"]')
    assert await found('"id": 1') == []
    assert await found('"life": 999') == [(None, 1, 1, 31)]
