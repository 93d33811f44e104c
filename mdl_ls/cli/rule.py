"""`mdl-ls rule`"""

import click

from mdl_ls.errors import MdlError


@click.command()
@click.argument("code", required=False)
def rule(code: str | None) -> None:
    """Explain one check, or list them all."""
    from mdl_ls.api.rule_selection import rule_named
    from mdl_ls.rules import RULES

    if code is None:
        for name, listed in sorted(RULES.items()):
            click.echo(f"{name:28} {listed.severity if listed.by_default else 'off':8} {listed.summary}")
        return
    try:
        found = rule_named(code)
    except MdlError as error:
        raise click.BadParameter(str(error), param_hint="CODE") from None
    click.secho(f"{found.code} ({found.severity}{'' if found.by_default else ', off by default'})\n", bold=True)
    click.echo(click.wrap_text(f"{found.summary}\n\n{found.explanation}", preserve_paragraphs=True))
