"""`mdl-ls convert`"""

from functools import partial
from pathlib import Path

import click

from mdl_ls.api.formats import Format, format_of, is_markdown, named_format
from mdl_ls.cli.batch import STDIN, Batch, read_input, tell, write_output
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable

_PATH = click.Path(path_type=Path, readable=False, allow_dash=True)


def _destination(path: Path, source: Path, out: Path | None, target: Format) -> Path:
    if path != source:
        return (out or source) / path.relative_to(source).with_suffix(target.suffix)
    if path == STDIN or (out and not out.is_dir()):
        return out or STDIN
    return (out or path.parent) / path.with_suffix(target.suffix).name


def _convert_file(path: Path, source: Path, out: Path | None, to: Format | None, force: bool) -> str | bytes:
    """What to tell the user, or the result if it goes to standard output."""
    from mdl_ls.api import conversion, files
    from mdl_ls.api.settings import DEFAULTS, settings_in

    data = read_input(path)
    format_ = format_of(path, data)
    target = format_.counterpart
    destination = _destination(path, source, out, target)
    for asked in (to, named_format(destination)):
        if asked not in (None, target):
            raise MdlError(f"a `{format_.suffix}` file converts to `{target.suffix}`, not to `.{asked}`")
    settings = settings_in(path.parent) if format_ is Format.MDX else DEFAULTS
    if destination == STDIN:
        converted = conversion.convert(data, format_, settings=settings)
        if converted.notice:
            tell(converted.notice)
        return converted.data
    shown = printable(str(destination))
    if is_markdown(destination) and destination.stat().st_size:
        raise MdlError(f"{shown} is a text file, such as Markdown, and is never replaced by a model")
    if (exists := destination.exists()) and not force:
        raise MdlError(f"{shown} is already there; --force replaces it")
    replaced = files.read(destination) if exists else None
    converted = conversion.convert(data, format_, replaced, settings)
    destination.parent.mkdir(parents=True, exist_ok=True)
    files.write(destination, converted.data, was=replaced)
    return "\n".join(filter(None, (printable(f"{path} -> {destination}"), converted.notice)))


@click.command()
@click.argument("source", metavar="IN", type=_PATH)
@click.argument("out", required=False, type=_PATH)
@click.option("--to", type=click.Choice(Format, case_sensitive=False), help="What to make of the files in a folder.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
def convert(source: Path, out: Path | None, to: Format | None, force: bool) -> None:
    """Convert .mdx to .mdl, .doo to .json, or back: one file, or a folder with --to.

    The result goes beside IN unless OUT is given.
    """
    batch, paths = Batch(), [source]
    if source != STDIN and source.is_dir():
        if to is None or out == STDIN:
            raise click.UsageError("a folder needs --to, and goes to a folder")
        paths = [path for path in batch.expand(paths, [to.counterpart.suffix]) if not is_markdown(path)]
    for _, result in batch.run(partial(_convert_file, source=source, out=out, to=to, force=force), paths):
        if isinstance(result, bytes):
            write_output(result)
        else:
            tell(result)
    batch.exit()
