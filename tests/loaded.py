"""Which modules a command loads. It takes a new process, since the tests have loaded them all."""

import subprocess
import sys

_PROGRAM = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from mdl_ls.cli import main
main()
"""


def run_for_modules(*arguments, check=False):
    """The output of `mdl-ls`, and the names of the modules that it had at its end."""
    command = [sys.executable, "-c", _PROGRAM, *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=check)
    return result.stdout, set(result.stderr.splitlines()[-1].split())
