"""What a client hears when a request cannot be served."""

import pytest

from tests.server.in_process import Editor


@pytest.mark.parametrize("given", [{}, {"arguments": []}, {"arguments": [None]}, {"arguments": [{}, {}]}])
async def test_a_command_without_its_one_argument_is_invalid(given):
    editor = Editor()
    for command in editor.offered["executeCommandProvider"]["commands"]:
        error = (await editor.request("workspace/executeCommand", command=command, **given))["error"]
        assert (error["code"], error["message"][: len(command)]) == (-32602, command)
