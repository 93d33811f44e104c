"""`mdl-ls view`"""

from pathlib import Path

import click

from mdl_ls.cli.batch import WHOLE_MAP, Batch, read_input, tell, write_output
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False, allow_dash=True))
@click.option(
    "--for-diff", is_flag=True, help="For git: take any file, ignore settings, and sort placements without their ids."
)
def view(file: Path, for_diff: bool) -> None:
    """Print an .mdx as MDL, or a .doo as JSON."""
    from mdl_ls.api import conversion
    from mdl_ls.api.files import is_packed_map
    from mdl_ls.api.formats import format_of

    def job(path: Path) -> conversion.Converted:
        if is_packed_map(path) and not for_diff:
            raise MdlError(WHOLE_MAP)
        data = read_input(path)
        format_ = format_of(path, data)
        if for_diff:
            return conversion.Converted(conversion.view_for_diff(data, format_))
        return conversion.view(data, format_, settings=conversion.settings_to_convert(path, format_), path=path)

    batch = Batch()
    for path, text in batch.run(job, [file], spread=False):
        write_output(text.data)
        if text.notice:
            tell(f"{printable(str(path))}: {text.notice}")
        if text.damage:
            batch.fail(printable(f"{path}: {text.damage}"))
    if not for_diff:  # Any status but 0 stops git.
        batch.exit()
