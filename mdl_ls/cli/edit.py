"""`mdl-ls edit`, whose subcommands are made from the operations when one is asked for."""

import click

from mdl_ls.errors import MdlError


class _Operations(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from mdl_ls.ops.engine.registry import operations

        return sorted(operations())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from mdl_ls.cli.edit_files import command_for
        from mdl_ls.ops.engine.registry import operation_named

        try:
            return command_for(operation_named(cmd_name))
        except MdlError as error:
            raise click.UsageError(str(error), ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from mdl_ls.ops.engine.registry import operations

        with formatter.section("Operations"):  # click's own list cuts each line short.
            formatter.write_dl([(name, operation.purpose()) for name, operation in sorted(operations().items())])


@click.group(cls=_Operations, invoke_without_command=True, subcommand_metavar="OPERATION PATH... [ARGUMENTS]")
@click.pass_context
def edit(context: click.Context) -> None:
    """Restructure models: delete, rename, retime and more.

    `mdl-ls edit OPERATION --help` gives an operation's arguments.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
