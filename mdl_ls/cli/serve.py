"""`mdl-ls serve`"""

import sys

import click


@click.command()
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Talk over standard input and output, as it does anyway."
)
@click.option("--clientProcessId", hidden=True, expose_value=False)  # vscode-languageclient may add it.
def serve() -> None:
    """Run the language server. Editors start this for you."""
    from mdl_ls.server.main import run

    sys.exit(run())
