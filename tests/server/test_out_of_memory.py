import dataclasses
import logging
import subprocess
import sys

import pytest

from mdl_ls.rules.engine import checker
from tests.markup import TORCH, changed
from tests.server.in_process import DOCUMENT, Editor
from tests.server.test_process import START, framed
from tests.snapshots import snapshot_of

MARKED = changed(TORCH, "Parent 0", "Parent $00")


def exhausted(*_args, **_keywords):
    raise MemoryError


@pytest.mark.parametrize(
    ("feature", "culprit"),
    [
        ("hover", "mdl_ls.server.features.hover._paragraphs"),
        ("documentSymbol", "mdl_ls.server.features.outline._symbol"),
        ("documentSymbol", "orjson.dumps"),
    ],
)
async def test_a_request_is_refused_and_the_next_is_served(monkeypatch, feature, culprit):
    monkeypatch.setattr(logging.getLogger("pygls"), "propagate", False)  # It logs every refusal as a fault.
    await (editor := Editor()).open(MARKED)
    with monkeypatch.context() as patch:
        patch.setattr(culprit, exhausted)
        answer = await editor.request(f"textDocument/{feature}", textDocument=DOCUMENT, position=editor.cursor)
    message = "there is not enough memory for this"
    assert answer["error"] == {"code": -32803, "message": message, "data": {"code": "out-of-memory"}}
    assert await editor.ask(feature)


@pytest.mark.parametrize("culprit", ["mdl_ls.syntax.lines.Lines.edit", "mdl_ls.rules.engine.checker._Subjects.replace"])
async def test_a_model_that_missed_a_change_is_dropped_until_it_is_opened_again(monkeypatch, culprit):
    await (editor := Editor()).open(MARKED)
    change = {"range": {"start": editor.cursor, "end": editor.cursor}, "text": "1"}
    with monkeypatch.context() as patch:
        patch.setattr(culprit, exhausted)
        params = {"textDocument": DOCUMENT | {"version": 2}, "contentChanges": [change]}
        editor.send(method="textDocument/didChange", params=params)
        assert await editor.ask("hover") is None
    told = await editor.take("method", "window/showMessage")
    assert told["params"]["message"].startswith("There is not enough memory for untitled:model.mdl.")
    assert await editor.diagnostics() == []
    await editor.open(MARKED)
    assert await editor.ask("hover")


def test_a_check_that_runs_out_is_not_passed_over():
    check = dataclasses.replace(checker.CHECKS[0], run=exhausted, scope=checker.Scope.MODEL)
    with pytest.raises(MemoryError):
        checker.Checker([check]).check(snapshot_of(TORCH)[0].model)


@pytest.mark.parametrize("culprit", ["json.loads", "asyncio.StreamReader.feed_data", "os.read"])
def test_the_server_stops_with_a_reason_when_it_loses_a_message(culprit):
    program = f"""
from unittest.mock import patch
from mdl_ls.server.main import run
with patch("{culprit}", side_effect=MemoryError):
    raise SystemExit(run())
"""
    result = subprocess.run([sys.executable, "-c", program], input=framed(START), capture_output=True, timeout=120)
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"not enough memory" in result.stdout
