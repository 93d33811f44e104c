"""One operation as a subcommand of `mdl-ls edit`."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from mdl_ls import progress
from mdl_ls.api import conversion, editing, files
from mdl_ls.api.diffs import unified_diff
from mdl_ls.api.formats import Format, format_of, is_markdown, named_format
from mdl_ls.api.settings import Settings
from mdl_ls.api.walking import is_folder
from mdl_ls.cli.batch import FINDINGS, PATHS, STDIN, Batch, read_input, tell, write_output
from mdl_ls.errors import MdlError
from mdl_ls.ops.engine import Operation
from mdl_ls.ops.engine.arguments import Argument, Form
from mdl_ls.wording import counted, printable

_MODELS = (Format.MDL, Format.MDX)


class _Outcome(NamedTuple):
    changed: bool
    lines: list[str]
    output: bytes = b""


def _option(argument: Argument) -> click.Option:
    help_ = argument.about.help
    if argument.form is Form.FLAG:
        return click.Option([argument.option], is_flag=True, help=help_)
    if argument.repeats:
        help_ += " May be repeated."
    if argument.default_text:
        help_ += f"  [default: {argument.default_text}]"
    # Each is taken as a list, since click would let a second `--node` silently replace the first.
    return click.Option(
        [argument.option], metavar=argument.metavar, multiple=True, required=argument.required, help=help_
    )


def _given(argument: Argument, typed: Any) -> object:
    if argument.form is Form.FLAG or argument.repeats:
        return typed
    if len(typed) > 1:
        raise click.UsageError(f"{argument.option} can be given only once")
    return typed[0] if typed else None


def _with_dashes(message: str, kind: type[Operation]) -> str:
    """An operation names its arguments as Python does."""
    options = {f"`{argument.name}`": argument.option for argument in kind.arguments()}
    return re.sub(r"`\w+`", lambda name: options.get(name[0], name[0]), message)


def command_for(kind: type[Operation]) -> click.Command:
    @click.command(kind.command(), help=kind.help(), params=list(map(_option, kind.arguments())))
    @PATHS
    @click.option(
        "--output",
        metavar="FILE",
        type=click.Path(path_type=Path, readable=False, allow_dash=True),
        help="Write the result here, as .mdl or .mdx, and leave the model as it is.",
    )
    @click.option("--force", is_flag=True, help="Let --output replace a file that is already there.")
    @click.option("--dry-run", is_flag=True, help="Change nothing; say what would change.")
    @click.option("--diff", is_flag=True, help="Change nothing; show what would change.")
    def command(
        paths: tuple[Path, ...], output: Path | None, force: bool, dry_run: bool, diff: bool, **typed: Any
    ) -> None:
        if output and (len(paths) > 1 or is_folder(paths[0])):
            raise click.UsageError("--output takes the result of one file")
        if output and named_format(output) not in (None, *_MODELS):
            raise click.UsageError(f"a model cannot be written as `{output.suffix}`")
        if output and output != STDIN and os.path.realpath(output) == os.path.realpath(paths[0]):
            output = None
        elif output and output != STDIN and os.path.lexists(output) and not (force or dry_run or diff):
            raise click.UsageError(f"{printable(str(output))} is already there; --force replaces it")
        try:
            operation = kind.of(
                {argument.name: _given(argument, typed[argument.name]) for argument in kind.arguments()}
            )
            # Once, and before any file is written: the source may be among them.
            operation = editing.with_sources(operation)
        except MdlError as error:
            raise click.UsageError(_with_dashes(str(error), kind)) from None
        _edit_all(operation, paths, output, dry_run or diff, diff)

    return command


def _edit_all(operation: Operation, paths: tuple[Path, ...], output: Path | None, dry_run: bool, diff: bool) -> None:
    batch, changed, unchanged = Batch(), 0, 0
    found = batch.expand(paths, [format_.suffix for format_ in _MODELS], writing=not (dry_run or output))
    job = partial(_edit_file, operation=operation, output=output, dry_run=dry_run, diff=diff, is_alone=len(found) == 1)
    # Standard output is then for the model or the diff.
    to_stderr = diff or STDIN in (*paths, output)
    for path, outcome in batch.run(job, found, cost=operation.cost):
        changed += outcome.changed
        unchanged += not outcome.changed
        write_output(outcome.output)
        for index, line in enumerate(outcome.lines):
            click.echo(printable(f"  {line}" if index else f"{path}: {line}"), err=to_stderr)
    if (changed or unchanged) and paths != (STDIN,):
        verb = "would be changed" if dry_run else "changed"
        tell(f"{counted(changed, 'file')} {verb}, {unchanged:,} needed no change.")
    batch.exit(FINDINGS if changed and dry_run else 0)


def _edit_file(
    path: Path, operation: Operation, output: Path | None, dry_run: bool, diff: bool, is_alone: bool
) -> _Outcome:
    data = read_input(path)
    if output and not dry_run:
        files.refuse_if_packed(output)
    replaced = files.read_if_there(output) if output and output != STDIN else None
    format_ = format_of(path, data)
    settings = conversion.settings_to_convert(path, format_)
    with _progress_bar(shown=is_alone and sys.stderr.isatty()):
        stored_as = named_format(output) if output else None
        edited = editing.edit(data, format_, [operation], settings, texts=diff, stored_as=stored_as)
    changed = edited.data != data
    lines = [f"{summary} (not written)" if dry_run else summary for summary in edited.summaries] + edited.notes
    if diff:
        return _Outcome(changed, lines, unified_diff(edited.old_text, edited.new_text, path.as_posix()))
    if dry_run:
        return _Outcome(changed, lines)
    if (output or path) == STDIN:
        return _Outcome(changed, lines, edited.data)
    if output:
        lines += _write_elsewhere(output, replaced, edited.data, format_, settings)
    elif changed:
        files.write(path, edited.data, was=data)
    return _Outcome(changed, lines)


def _write_elsewhere(
    output: Path, replaced: bytes | None, data: bytes, format_: Format, settings: Settings
) -> list[str]:
    """In the format that its name says. Gives what the user should know of the conversion."""
    result = conversion.Converted(data)
    if named_format(output) is format_.counterpart:
        result = conversion.convert(data, format_, replaced, settings)
    try:
        if is_markdown(output):
            raise MdlError("it is a text file, such as Markdown, and is never replaced by a model")
        files.write(output, result.data, was=replaced)
    except (OSError, MdlError) as error:
        reason = files.explain(error)
        raise MdlError(f"cannot write {printable(str(output))}: {reason}") from None
    return (result.notice or "").splitlines()


@contextmanager
def _progress_bar(shown: bool) -> Iterator[None]:
    """For the work on one file. Of several, `Batch` counts the files."""
    if not shown:
        yield
        return
    from tqdm import tqdm

    with tqdm(total=1, delay=1, leave=False, bar_format="{percentage:3.0f}%|{bar}| {elapsed}") as bar:

        def show(done: float) -> None:
            bar.update(done - bar.n)

        token = progress.listener.set(show)
        try:
            yield
        finally:
            progress.listener.reset(token)
