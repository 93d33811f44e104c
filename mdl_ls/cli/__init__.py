"""The `mdl-ls` command. Each subcommand imports what it needs when it runs, so that none pays for another."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from mdl_ls.api.gc_pause import collect_seldom
from mdl_ls.cli.batch import FAILED, tell

_NAMES = ["assets", "check", "convert", "edit", "format", "merge", "preview", "rule", "serve", "view"]
"""Each has a module of that name."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For any other name all are loaded, so that click can suggest one.
        for name in [cmd_name] if cmd_name in _NAMES else _NAMES:
            module = import_module(f"{__name__}.{name}")
            self.add_command(getattr(module, "format_" if name == "format" else name))
        return super().get_command(ctx, cmd_name)

    def main(self, args: Sequence[str] | None = None, *rest: Any, **options: Any) -> Any:
        if args is None and sys.platform == "win32":  # click expands only the arguments that it fetches itself.
            from mdl_ls.cli.wildcards import expand

            args = [name for argument in sys.argv[1:] for name in expand(argument)]
        return super().main(args, *rest, **options)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except OSError as error:  # Of the output, as on a full disk. `Batch` deals with those of files.
            from mdl_ls.api.files import explain

            with suppress(OSError):
                sys.stdout.close()  # Or Python would try to write the rest again as it exits.
            is_closed_pipe = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)
            if is_closed_pipe:
                sys.exit(1)
            tell(f"error: {explain(error)}")
            sys.exit(FAILED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mdl-ls", message="mdl-ls %(version)s")
def main() -> None:
    """Check, format, edit and convert Warcraft III models and placement files.

    The exit status is 0 when all is well, and 2 when the job could not be done for some file. It is 1 when an error or
    warning was found, when --check, --dry-run or --diff would change a file, or when `merge` met a conflict.
    """
    # Our arrays are too small for BLAS threads, and starting them slows the import of NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    atexit.register(gc.freeze)  # Or Python looks through every module for cycles as it exits.
    # Under PYTHONUNBUFFERED, a write that only partly fits would lose the rest without an error.
    if isinstance(raw := getattr(sys.stdout, "buffer", None), io.FileIO):
        sys.stdout = open(raw.fileno(), "w", encoding=sys.stdout.encoding, closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file the legacy code page, which lacks most names.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
