"""`mdl-ls merge`"""

from pathlib import Path
from typing import Literal

import click

from mdl_ls.cli.batch import FINDINGS, Batch, tell
from mdl_ls.wording import counted

_FILE = click.Path(path_type=Path, readable=False)
_MOST_NAMED = 20


@click.command()
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@click.option("--prefer", type=click.Choice(["ours", "theirs"]), help="Settle each conflict for this side.")
def merge(base: Path, ours: Path, theirs: Path, prefer: Literal["ours", "theirs"] | None) -> None:
    """Merge two versions of a .doo into OURS, as git's merge driver.

    If both sides changed one record, it is named, OURS stays as it was, and the exit status is 1.
    """
    from mdl_ls.api.merging import merge_files

    batch = Batch()
    for _, merged in batch.run(lambda path: merge_files(base, path, theirs, prefer), [ours], spread=False):
        _tell_some(f"settled for {prefer}" if prefer else "conflict", merged.conflicts)
        if merged.conflicts and not prefer:
            tell(f"Not merged: {counted(len(merged.conflicts), 'conflict')}. `--prefer` settles them for one side.")
            batch.exit(FINDINGS)
        _tell_some("note", merged.notices)
    batch.exit()


def _tell_some(label: str, messages: list[str]) -> None:
    for message in messages[:_MOST_NAMED]:
        tell(f"{label}: {message}")
    if len(messages) > _MOST_NAMED:
        tell(f"{label}: and {len(messages) - _MOST_NAMED:,} more")
