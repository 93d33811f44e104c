"""`mdl-ls view`"""

from pathlib import Path

import click

from mdl_ls.cli.batch import Batch, read_input, tell, write_output
from mdl_ls.wording import printable


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False, allow_dash=True))
@click.option("--for-diff", is_flag=True, help="Sort placements and drop their ids, which every save reshuffles.")
def view(file: Path, for_diff: bool) -> None:
    """Print an .mdx as MDL, or a .doo as JSON."""
    from mdl_ls.api import conversion
    from mdl_ls.api.formats import Format, format_of
    from mdl_ls.api.settings import DEFAULTS, settings_in

    def job(path: Path) -> conversion.Converted:
        data = read_input(path)
        format_ = format_of(path, data)
        return conversion.view(data, format_, for_diff, settings_in(path.parent) if format_ is Format.MDX else DEFAULTS)

    batch = Batch()
    for path, text in batch.run(job, [file], spread=False):
        write_output(text.data)
        if text.notice:
            tell(f"{printable(str(path))}: {text.notice}")
        if text.damage:
            batch.fail(printable(f"{path}: {text.damage}"))
    batch.exit()
