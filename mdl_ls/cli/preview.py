"""`mdl-ls preview`"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from mdl_ls.cli.batch import STDIN, WHOLE_MAP, Batch, read_input, tell
from mdl_ls.cli.game_data import GAME_DATA
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@GAME_DATA
def preview(file: Path, no_browser: bool, game_data: tuple[str, ...]) -> None:
    """Show a model or a .doo in the browser, and follow it on disk.

    It prints the address, and runs until Ctrl+C. A click in the picture prints the line of what was clicked.
    """
    import asyncio
    import threading
    import webbrowser

    from mdl_ls.api.files import is_packed_map
    from mdl_ls.api.formats import format_of
    from mdl_ls.api.settings import settings_in
    from mdl_ls.hosting.browser import BrowserServer
    from mdl_ls.hosting.channel import Channel
    from mdl_ls.hosting.on_disk import follow

    def clicked(line: int) -> None:
        tell(f"{printable(str(file))}:{line}")

    def opened(path: Path) -> Channel[Any]:
        if is_packed_map(path):
            raise MdlError(WHOLE_MAP)
        settings = settings_in(path.parent).with_game_data(game_data)
        return Channel[Any](follow(path, format_of(path, read_input(path)), settings, clicked))

    async def serve(channel: Channel[Any]) -> None:
        server = BrowserServer(channel)
        click.echo(server.address)
        tell(f"Showing {printable(str(file))}. Press Ctrl+C to stop.")
        if not no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        while True:  # A Ctrl+C that comes just as the loop starts to wait is seen only when it wakes.
            await asyncio.sleep(0.25)

    if file == STDIN:
        raise click.UsageError("the preview follows a file on disk, and cannot read standard input")
    batch = Batch()
    for _, channel in batch.run(opened, [file], spread=False):
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(serve(channel))
        except MdlError as error:
            batch.fail(str(error))
    batch.exit()
