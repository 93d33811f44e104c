"""`mdl-ls convert`"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import click

from mdl_ls.api.formats import Format, format_of, is_markdown, named_format
from mdl_ls.cli.batch import STDIN, Batch, read_input, tell, write_output
from mdl_ls.errors import MdlError
from mdl_ls.wording import listed, printable


def _destination(path: Path, source: Path, out: str | None, target: Format) -> Path:
    """`out` is as it was typed, since a `Path` forgets the slash of `folder/`."""
    if path != source:
        return _with_suffix(Path(out or source) / path.relative_to(source), target)
    if out is None:
        return STDIN if path == STDIN else _with_suffix(path, target)
    if out == str(STDIN) or not (out.endswith(("/", os.sep)) or os.path.isdir(out)):  # noqa: PTH112 - it never raises
        return Path(out)
    if path == STDIN:
        raise MdlError("standard input has no name, so OUT must be a file")
    return _with_suffix(Path(out, path.name), target)


def _with_suffix(path: Path, target: Format) -> Path:
    """A file that is there with the suffix in other capitals, such as `Hero.MDX`, is the one that is meant."""
    spellings = product(*zip(target.lower(), target.upper(), strict=True))
    names = [path.with_suffix("." + "".join(letters)) for letters in spellings]
    return next(filter(os.path.lexists, names), names[0])


def _without_clashes(batch: Batch, destinations: dict[Path, Path]) -> list[Path]:
    """The sources to convert. Of those that would overwrite each other's result, none is."""
    sources = defaultdict(list)
    for path, destination in destinations.items():
        sources[os.path.normcase(os.path.realpath(destination))].append(path)
    kept = []
    for paths in sources.values():
        if len(set(map(os.path.realpath, paths))) == 1:
            kept.append(paths[0])
        else:
            names = listed([str(path) for path in paths])
            batch.fail(printable(f"{names} would have the same result, {destinations[paths[0]]}; rename one"))
    return kept


def _to_be_replaced(destination: Path, source: Path, force: bool) -> bytes | None:
    from mdl_ls.api import files

    files.refuse_if_packed(destination)
    if is_markdown(destination):
        raise MdlError("it is a text file, such as Markdown, and is never replaced by a model")
    if source != STDIN and destination.exists() and source.exists() and destination.samefile(source):
        raise MdlError("it is the file that is being converted")
    replaced = files.read_if_there(destination)
    if replaced is not None and not force:
        raise MdlError("it is already there; --force replaces it")
    return replaced


def _convert_file(
    path: Path, source: Path, out: str | None, to: Format | None, force: bool, salvage: bool
) -> str | bytes:
    """What to tell the user, or the result if it goes to standard output."""
    from mdl_ls.api import conversion, files

    data = read_input(path)
    format_ = format_of(path, data)
    target, salvages = format_.counterpart, salvage and format_ is Format.MDX
    if salvages and Format.MDX in (to, out and named_format(Path(out))) and path == source:
        target = Format.MDX
    destination = _destination(path, source, out, target)
    for asked in (to, named_format(destination)):
        if asked not in (None, target):
            raise MdlError(f"a `{format_.suffix}` file converts to `{target.suffix}`, not to `.{asked}`")
    settings = conversion.settings_to_convert(path, format_)

    def convert_over(replaced: bytes | None) -> conversion.Converted:
        if salvages:
            return conversion.salvage(data, target, settings)
        return conversion.convert(data, format_, replaced, settings, path=path)

    if destination == STDIN:
        converted = convert_over(None)
        if converted.notice:
            tell(converted.notice)
        return converted.data
    with _writing_to(destination):
        replaced = _to_be_replaced(destination, path, force)
    converted = convert_over(replaced)
    with _writing_to(destination):
        destination.parent.mkdir(parents=True, exist_ok=True)
        files.write(destination, converted.data, was=replaced)
    return "\n".join(filter(None, (printable(f"{path} -> {destination}"), converted.notice)))


@contextmanager
def _writing_to(destination: Path) -> Iterator[None]:
    """Names it in any error, which would otherwise seem to be about the source."""
    from mdl_ls.api.files import explain

    try:
        yield
    except (OSError, MdlError) as error:
        reason = explain(error)
        raise MdlError(f"cannot write {printable(str(destination))}: {reason}") from None


@click.command()
@click.argument("source", metavar="IN", type=click.Path(path_type=Path, readable=False, allow_dash=True))
@click.argument("out", required=False, type=click.Path(readable=False, allow_dash=True))
@click.option("--to", type=click.Choice(Format, case_sensitive=False), help="What to make of the files in a folder.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@click.option("--salvage", is_flag=True, help="Write what can be read of a damaged .mdx, as .mdl or as a new .mdx.")
def convert(source: Path, out: str | None, to: Format | None, force: bool, salvage: bool) -> None:
    """Convert .mdx to .mdl, .doo to .json, or back: one file, or a folder with --to.

    The result goes beside IN unless OUT is given. An OUT that ends in a slash is a folder.
    """
    from mdl_ls.api.files import refuse_if_packed
    from mdl_ls.api.walking import is_folder

    batch, paths = Batch(), [source]
    if not list(batch.run(refuse_if_packed, [Path(out or source)], spread=False)):
        if out is None:
            tell("To convert from it, give OUT as well.")
        batch.exit()
    if source != STDIN and is_folder(source):
        if to is None or out == str(STDIN):
            raise click.UsageError("a folder needs --to, and goes to a folder")
        found = batch.names(paths, [to.counterpart.suffix])
        paths = _without_clashes(batch, {path: _destination(path, source, out, to) for path in found})
    job = partial(_convert_file, source=source, out=out, to=to, force=force, salvage=salvage)
    for _, result in batch.run(job, paths):
        if isinstance(result, bytes):
            write_output(result)
        else:
            tell(result)
    batch.exit()
