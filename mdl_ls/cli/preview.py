"""`mdl-ls preview`"""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from mdl_ls.cli.batch import Batch, tell
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def preview(file: Path, no_browser: bool) -> None:
    """Show a model or a .doo in the browser, and follow it on disk until Ctrl+C."""
    import asyncio
    import threading
    import webbrowser

    from mdl_ls.hosting.browser import BrowserServer
    from mdl_ls.hosting.channel import Channel
    from mdl_ls.hosting.on_disk import follow

    async def serve(channel: Channel[Any]) -> None:
        address = BrowserServer(channel).address
        click.echo(address)
        tell(f"Showing {printable(str(file))}. Press Ctrl+C to stop.")
        if not no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        await asyncio.Event().wait()

    def clicked(line: int) -> None:
        tell(f"{printable(str(file))}:{line}")

    batch = Batch()
    for _, subject in batch.run(partial(follow, on_click=clicked), [file], spread=False):
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(serve(Channel(subject)))
        except MdlError as error:
            batch.fail(str(error))
    batch.exit()
