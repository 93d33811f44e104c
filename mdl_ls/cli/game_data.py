"""The option that names the game's own files."""

import click

from mdl_ls.errors import MdlError


def _usable(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    from mdl_ls.api.sources.game_data import usable_game_data

    try:
        return usable_game_data(given)
    except MdlError as error:
        raise click.UsageError(str(error)) from None


GAME_DATA = click.option(
    "--game-data",
    metavar="PATH",
    multiple=True,
    callback=_usable,
    help="A folder or .mpq with the game's own files. May be repeated.  [default: MDL_LS_GAME_DATA]",
)
