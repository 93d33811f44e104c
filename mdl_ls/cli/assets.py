"""`mdl-ls assets`"""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mdl_ls.cli.batch import Batch, tell
from mdl_ls.cli.game_data import GAME_DATA
from mdl_ls.game_paths import stem_of
from mdl_ls.wording import and_more, counted, listed, printable

if TYPE_CHECKING:
    from mdl_ls.api.assets.listing import Asset

_MOST_USERS = 3
_WIDEST_PATH = 72
"""A longer one pushes only its own row aside."""


def _users(asset: "Asset", wanted: dict[str, str]) -> str:
    if asset.unused:
        missing = wanted.get(stem_of(asset.path))
        return f"nothing, but {missing} is missing" if missing else "nothing"
    users = ", ".join(asset.usedBy[:_MOST_USERS]) + and_more(max(len(asset.usedBy) - _MOST_USERS, 0), "file")
    return (users or "-") + (f"; the map has {listed(list(asset.elsewhere))}" if asset.elsewhere else "")


def _table(shown: list["Asset"], every: list["Asset"]) -> str:
    wanted = {stem_of(other): asset.path for asset in every for other in asset.elsewhere}
    rows = [("Bytes", "Path", "Used by")]
    for asset in shown:
        size = "missing" if asset.size is None else f"{asset.size:,}"
        rows.append((size, printable(asset.path), printable(_users(asset, wanted))))
    sizes, paths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    heading, *lines = (f"{size:>{sizes}}  {path:{min(paths, _WIDEST_PATH)}}  {users}" for size, path, users in rows)
    return "\n".join([click.style(heading, bold=True), *lines])


def _summary(every: list["Asset"]) -> str:
    def sized(assets: list["Asset"]) -> str:
        return f"{counted(len(assets), 'file')} of {counted(sum(asset.size or 0 for asset in assets), 'byte')}"

    present, unused = [each for each in every if not each.missing], [each for each in every if each.unused]
    missing = len(every) - len(present)
    return f"{sized(present)}. Unused: {sized(unused) if unused else 'none'}. Missing: {missing or 'none'}."


@click.command()
@click.argument("root", metavar="MAP", type=click.Path(path_type=Path, readable=False))
@click.option("--unused", is_flag=True, help="Only the imports that nothing names. None is ever deleted.")
@click.option("--missing", is_flag=True, help="Only the files that are named, and that the game will not find.")
@click.option("--output-format", type=click.Choice(["text", "json"]), default="text", show_default=True)
@GAME_DATA
def assets(root: Path, unused: bool, missing: bool, output_format: str, game_data: tuple[str, ...]) -> None:
    """List the files of a map, each with its size and what uses it.

    MAP is a packed map, or a folder with a war3map.w3i.
    """
    if unused and missing:
        raise click.UsageError("give --unused or --missing, not both")

    from mdl_ls.api.assets.listing import list_assets

    batch = Batch()
    for _, (every, notices) in batch.run(partial(list_assets, game_data=game_data), [root], spread=False):
        shown = [asset for asset in every if (asset.unused or not unused) and (asset.missing or not missing)]
        if output_format == "json":
            click.echo("[" + ",\n ".join(json.dumps(asset.as_json()) for asset in shown) + "]")
        elif shown:
            click.echo(_table(shown, every))
        for notice in notices:
            tell(printable(f"{root}: {notice}"))
        if output_format == "text":
            tell(_summary(every))
    batch.exit()
