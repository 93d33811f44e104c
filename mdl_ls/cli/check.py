"""`mdl-ls check`"""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from mdl_ls.cli.batch import FINDINGS, PATHS, STDIN, Batch, read_input, tell, write_output
from mdl_ls.errors import MdlError
from mdl_ls.severity import Severity
from mdl_ls.wording import counted, listed

if TYPE_CHECKING:
    from mdl_ls.api.checking import Checked

Codes = tuple[str, ...]

_NOUNS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "info finding", Severity.HINT: "hint"}


def _codes(_context: click.Context, _option: click.Parameter, values: Codes) -> Codes:
    codes = tuple(code.strip() for value in values for code in value.split(",") if code.strip())
    if codes:
        from mdl_ls.api.rule_selection import expand

        try:
            expand(codes)
        except MdlError as error:
            raise click.BadParameter(str(error)) from None
    return codes


def _check_file(
    path: Path, fix: bool, select: Codes, ignore: Codes, preset: Literal["hive"] | None, detailed: bool
) -> "Checked":
    from mdl_ls.api import files
    from mdl_ls.api.checking import check_data
    from mdl_ls.api.formats import format_of
    from mdl_ls.api.settings import settings_in

    data = read_input(path)
    settings = settings_in(path.parent).with_flags(select, ignore, preset)
    checked = check_data(data, format_of(path, data), settings, path, fix, detailed)
    if path == STDIN:
        return checked
    if checked.fixed:
        files.write(path, checked.data, was=data)
    return checked._replace(data=b"")


@click.command()
@PATHS
@click.option("--fix", is_flag=True, help="Apply the fixes that keep the model's meaning.")
@click.option("--select", metavar="CODES", multiple=True, callback=_codes, help="Run only these checks.")
@click.option("--ignore", metavar="CODES", multiple=True, callback=_codes, help="Leave these checks out.")
@click.option("--preset", type=click.Choice(["hive"]), help="Predict what the Hive Workshop checker will say.")
@click.option(
    "--output-format", type=click.Choice(["text", "concise", "json", "github"]), default="text", show_default=True
)
def check(
    paths: tuple[Path, ...], fix: bool, select: Codes, ignore: Codes, preset: Literal["hive"] | None, output_format: str
) -> None:
    """Find faults in models and placement files.

    A PATH is a file, a folder, or - for standard input. CODES are separated by commas; `mdl-ls rule` lists them.
    The lines of an .mdx are those that `mdl-ls view` prints.
    """
    from mdl_ls.api import checking  # noqa: F401 - once here, not in each process
    from mdl_ls.api.formats import FORMATS
    from mdl_ls.cli import output

    batch, findings, checked_files, fixed = Batch(), [], 0, 0
    job = partial(_check_file, fix=fix, select=select, ignore=ignore, preset=preset, detailed=output_format == "text")
    # Standard output is then for the fixed model.
    to_stderr = fix and STDIN in paths
    suffixes = [format_.suffix for format_, handling in FORMATS.items() if handling.checked_in_folders]
    for path, checked in batch.run(job, batch.expand(paths, suffixes)):
        findings += checked.findings
        checked_files += 1
        fixed += checked.fixed
        if fix and path == STDIN:
            write_output(checked.data)
        if checked.findings and output_format != "json":
            click.echo("\n".join(map(output.ONE_BY_ONE[output_format], checked.findings)), err=to_stderr)
    if output_format == "json":
        click.echo(output.as_json(findings), err=to_stderr)
    counts = Counter(finding.severity for finding in findings)
    if checked_files and output_format in ("text", "concise"):
        found = listed([counted(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity]])
        summary = f"Checked {counted(checked_files, 'file')}: {found or 'nothing found'}."
        if fixed:
            summary += f" Fixed {fixed:,}."
        elif fixable := sum(finding.fixable for finding in findings):
            summary += f" --fix mends {fixable:,}."
        tell(summary)
    batch.exit(FINDINGS if counts[Severity.ERROR] or counts[Severity.WARNING] else 0)
