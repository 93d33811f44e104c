import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.lsp import SERVER

START = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}


def framed(*messages):
    bodies = [m if isinstance(m, bytes) else json.dumps({"jsonrpc": "2.0", **m}).encode() for m in messages]
    return b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)


def session(*messages):
    result = subprocess.run(SERVER.server_command, input=framed(*messages), capture_output=True, timeout=120)
    answers = [json.loads(part.partition(b"\r\n\r\n")[2]) for part in result.stdout.split(b"Content-Length")[1:]]
    return result.returncode, {answer["id"]: answer for answer in answers if "id" in answer}


@pytest.mark.parametrize(
    ("ending", "status"),
    [([], 1), ([{"method": "exit"}], 1), ([{"id": 2, "method": "shutdown"}, {"method": "exit"}], 0)],
)
def test_it_exits_when_its_client_goes(ending, status):
    assert session(START, *ending)[0] == status


def test_every_request_is_answered():
    item = {"uri": "untitled:a", "languageId": "wc3mdl", "version": 1, "text": 'Bone "\ud800" { }'}
    _, answers = session(
        START,
        b"{not json",
        {"id": 2, "method": "textDocument/hover", "params": {}},
        {"id": 3, "method": "no/such", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": item}},
        {"id": 4, "method": "textDocument/documentSymbol", "params": {"textDocument": {"uri": "untitled:a"}}},
        {"method": "$/cancelRequest", "params": {"id": 4}},
        {"id": 5, "method": "shutdown"},
        {"id": 6, "method": "shutdown"},
    )
    assert [answers[id_]["error"]["code"] for id_ in (2, 3, 4, 6)] == [-32602, -32601, -32800, -32600]


def test_it_answers_when_python_is_told_not_to_buffer(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    assert "result" in session(START)[1][1]


def test_nothing_is_served_before_initialize_and_that_only_once():
    item = {"uri": "untitled:a", "languageId": "wc3mdl", "version": 1, "text": "Version { }"}
    hover = {"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": 0}}
    _, answers = session(
        {"method": "textDocument/didOpen", "params": {"textDocument": item}},
        {"id": 2, "method": "textDocument/hover", "params": hover},
        {"id": 3, "method": "shutdown"},
        START,
        START | {"id": 4},
        {"id": 5, "method": "textDocument/hover", "params": hover},
    )
    assert [answers[id_]["error"]["code"] for id_ in (2, 3, 4)] == [-32002, -32002, -32600]
    assert answers[5]["result"] is None


def test_exit_is_obeyed_before_initialize():
    assert session({"method": "exit"}, START) == (1, {})


@pytest.mark.parametrize("given", [{}, {"arguments": []}, {"arguments": [None]}, {"arguments": [{}, {}]}])
def test_a_command_without_its_one_argument_is_invalid(given):
    params = {"command": "mdl.retimeSequence", **given}
    error = session(START, {"id": 2, "method": "workspace/executeCommand", "params": params})[1][2]["error"]
    assert (error["code"], error["message"].startswith("mdl.retimeSequence")) == (-32602, True)


# Under Wine, Python does not start if it inherits the file in which pytest captures standard error.
_PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@contextmanager
def serving(process_id, command=SERVER.server_command, env=None):
    """An initialized server, whose standard input stays open."""
    with subprocess.Popen(command, env=env, **_PIPES) as server:
        assert "result" in exchange(server, START | {"params": {"capabilities": {}, "processId": process_id}})
        yield server


def exchange(server, request):
    server.stdin.write(framed(request))
    server.stdin.flush()
    length = int(server.stdout.readline().split()[1])
    while server.stdout.readline().strip():
        pass
    return json.loads(server.stdout.read(length))


def assert_exits_with_its_editor(python, env=None):
    program = "import os; print(os.getpid(), flush=True); open(0).read()"
    with (
        subprocess.Popen([*python, "-c", program], env=env, **_PIPES) as editor,
        serving(int(editor.stdout.readline()), [*python, "-m", "mdl_ls", "serve"], env) as server,
    ):
        assert "result" in exchange(server, {"id": 2, "method": "workspace/symbol", "params": {"query": ""}})
        assert editor.poll() is None  # On Windows, a probe with `os.kill` would harm it.
        editor.communicate()
        assert server.wait(timeout=60) == 1


def test_it_exits_when_the_process_of_its_editor_ends():
    assert_exits_with_its_editor([sys.executable])


@pytest.mark.parametrize("process_id", [2**31 - 1, 0, -1])
def test_it_stays_for_an_editor_whose_process_it_cannot_see(process_id):
    with serving(process_id) as server:
        assert "result" in exchange(server, {"id": 2, "method": "shutdown"})
        server.stdin.close()
        assert server.wait(timeout=60) == 0
