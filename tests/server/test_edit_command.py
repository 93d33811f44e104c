"""`mdl.edit`, and the questions that lead up to it."""

import logging

import pytest

from mdl_ls import mdl_to_mdx
from tests.extra_operations import extra_operations  # noqa: F401
from tests.lsp import URI
from tests.markup import TORCH
from tests.server.in_process import Editor
from tests.snapshots import actions

pytestmark = pytest.mark.usefixtures("extra_operations")


@pytest.fixture(autouse=True)
def unlogged_refusals(monkeypatch):
    """pygls logs each as an exception, which would fail the test."""
    monkeypatch.setattr(logging.getLogger("pygls.protocol.json_rpc"), "disabled", True)


@pytest.fixture
async def editor():
    editor = Editor({"workspace": {"applyEdit": True}, "window": {"workDoneProgress": False}})
    await editor.open(TORCH)
    return editor


def edit(editor, arguments, **more):
    request = {"uri": URI, "arguments": arguments, **more}
    return editor.request("workspace/executeCommand", command="mdl.edit", arguments=[request])


async def question(editor, **arguments):
    return (await edit(editor, arguments, ask=True))["result"]["question"]


async def applied(editor, pending):
    """The new texts of the edit, and the command's result."""
    request = await editor.take("method", "workspace/applyEdit")
    editor.send(id=request["id"], result={"applied": True})
    return [edit["newText"] for edit in request["params"]["edit"]["changes"][URI]], (await pending)["result"]


def labels(question):
    return [choice["label"] for choice in question["choices"]]


async def test_each_argument_is_asked_for_in_turn(editor, tmp_path):
    (source := tmp_path / "b.mdx").write_bytes(mdl_to_mdx(TORCH.replace("Flame", "Glow").encode()))
    assert "borrow" in labels(await question(editor))
    steps = [
        ("source", "file", None, str(source)),
        ("node", "several", ["Post", "Pennant", "Origin Ref", "Glow"], [3, 0]),
        ("parent", "one", ["(none)", "Post", "Pennant"], 1),
        ("offset", "text", None, "1, 2, 3"),
        ("factor", "text", None, ""),
        ("axis", "one", ["z", "x", "y"], "x"),
        ("reverse", "one", ["No", "Yes"], True),
        ("name", "text", None, ""),
    ]
    answers = {"operation": "borrow"}
    for name, kind, choices, answer in steps:
        asked = await question(editor, **answers)
        assert (asked["name"], asked["kind"], asked.get("choices") and labels(asked)) == (name, kind, choices)
        answers[name] = answer
    texts, result = await applied(editor, edit(editor, answers, ask=True, version=1))
    assert texts == ["// ['Glow', 'Post'] Pennant (1.0, 2.0, 3.0) 1.0 x True None\n"]
    assert result == {"changed": True, "summary": "Borrowed 2.", "notes": ["took Glow", "took Post"]}


async def test_a_source_in_a_code_page_is_refused_rather_than_garbled(editor, tmp_path):
    (source := tmp_path / "b.mdl").write_bytes(TORCH.replace("Flame", "Пламя").encode("cp1251"))
    reply = await edit(editor, {"operation": "import-part", "source": str(source)})
    assert "not UTF-8" in reply["error"]["message"]


async def test_a_wrong_answer_is_asked_for_again(editor):
    assert (await question(editor, operation="retime", sequence=1))["value"] == "1000"
    again = await question(editor, operation="retime", sequence=1, length="2 s")
    assert (again["name"], again["value"]) == ("length", "2 s") and "a whole number" in again["error"]
    assert "at least one" in (await question(editor, operation="delete-sequence", sequence=[]))["error"]


async def test_of_alternatives_only_the_chosen_one_is_asked_for(editor):
    assert labels(await question(editor, operation="hide")) == ["Geoset", "Node", "Geoset animation"]
    assert labels(await question(editor, operation="hide", oneOf="node")) == ["Origin Ref", "Flame"]
    assert (await question(editor, operation="hide", oneOf="node", node=3))["name"] == "sequence"
    assert (await question(editor, operation="rename", node=1))["value"] == "Pennant"


async def test_a_program_gives_all_at_once(editor):
    texts, _ = await applied(editor, edit(editor, {"operation": "rename", "node": "Flame", "name": "Fire"}))
    assert texts == ["Fire"]
    assert (await edit(editor, {"operation": "sort-nodes"}))["result"]["changed"] is False


@pytest.mark.parametrize(
    ("arguments", "more", "message"),
    [
        ({}, {}, "must name an `operation`"),
        ({"operation": "retime"}, {}, "needs `sequence`"),
        ({"operation": "sort-nodes", "fast": True}, {}, "no argument `fast`"),
        ({"operation": "delete-node", "node": [0]}, {}, "4 vertices bound"),
        ({"operation": "sort-nodes"}, {"version": 0}, "has changed"),
        ({"operation": "rename", "oneOf": "camera"}, {"ask": True}, "the model has no camera"),
        ({"operation": "borrow", "source": __file__}, {"ask": True}, "the source cannot be used"),
    ],
)
async def test_a_refusal_says_why(editor, arguments, more, message):
    assert message in (await edit(editor, arguments, **more))["error"]["message"]


def test_an_operation_says_where_it_is_a_code_action():
    [action] = [action for action in actions(TORCH.replace('"Pennant"', '$0"Pennant"')) if "Borrow" in action.title]
    [request] = action.command.arguments
    assert (action.command.command, request["arguments"]["parent"]) == ("mdl.promptEdit", 1)


async def test_its_progress_bar_cancels_it():
    editor = Editor({"workspace": {"applyEdit": True}, "window": {"workDoneProgress": True}})
    await editor.open(TORCH)
    pending = edit(editor, {"operation": "dawdle"})
    editor.send(id=(await editor.take("method", "window/workDoneProgress/create"))["id"], result=None)
    begun = (await editor.take("method", "$/progress"))["params"]
    assert begun["value"]["cancellable"]
    editor.send(method="window/workDoneProgress/cancel", params={"token": begun["token"]})
    assert (await pending)["error"]["data"] == {"code": "cancelled"}
    assert not [message for message in editor.received if message.get("method") == "workspace/applyEdit"]
