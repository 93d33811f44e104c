"""`mdl-ls format`"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from mdl_ls.cli.batch import FINDINGS, PATHS, STDIN, Batch, read_input, tell, write_output
from mdl_ls.wording import counted, printable


class _Outcome(NamedTuple):
    changed: bool
    output: bytes = b""


def _format_file(path: Path, check: bool, diff: bool) -> _Outcome:
    from mdl_ls.api import files
    from mdl_ls.api.formatting import format_mdl

    old = read_input(path)
    new = format_mdl(old)
    if check:
        return _Outcome(new != old)
    if diff:
        from mdl_ls.api.diffs import unified_diff

        return _Outcome(new != old, unified_diff(old, new, path.as_posix()))
    if path == STDIN:
        return _Outcome(new != old, new)
    if new != old:
        files.write(path, new, was=old)
    return _Outcome(new != old)


@click.command("format")
@PATHS
@click.option("--check", is_flag=True, help="Change nothing; list the files that would change.")
@click.option("--diff", is_flag=True, help="Change nothing; show what would change.")
def format_(paths: tuple[Path, ...], check: bool, diff: bool) -> None:
    """Lay out models: one item on a line, indented with tabs. Only white space changes.

    A PATH is a file, a folder, or - to read standard input and write standard output.
    """
    if check and diff:
        raise click.UsageError("give --check or --diff, not both")
    batch, changed, unchanged = Batch(), 0, 0
    found = batch.expand(paths, [".mdl"], writing=not (check or diff))
    for path, outcome in batch.run(partial(_format_file, check=check, diff=diff), found):
        if outcome.changed:
            changed += 1
        else:
            unchanged += 1
        write_output(outcome.output)
        if check and outcome.changed:
            click.echo(f"Would format {printable(str(path))}")
    if (changed or unchanged) and paths != (STDIN,):
        done = "would be formatted" if check or diff else "formatted"
        tell(f"{counted(changed, 'file')} {done}, {unchanged:,} already in order.")
    batch.exit(FINDINGS if changed and (check or diff) else 0)
