"""`mdl-ls check`"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import click

from mdl_ls.api.formats import Format, named_format
from mdl_ls.cli.batch import FINDINGS, PATHS, STDIN, Batch, read_input, tell, write_output
from mdl_ls.cli.game_data import GAME_DATA
from mdl_ls.errors import MdlError
from mdl_ls.severity import Severity, Threshold
from mdl_ls.wording import counted, listed, printable

if TYPE_CHECKING:
    from mdl_ls.api.findings import Finding
    from mdl_ls.api.named_files import NamedPaths
    from mdl_ls.api.settings import Settings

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


class _Options(NamedTuple):
    fix: bool
    unsafe_fixes: bool
    diff: bool
    select: Codes
    ignore: Codes
    min_severity: str | None
    preset: Literal["hive"] | None
    output_format: str
    game_data: tuple[str, ...]

    @property
    def named(self) -> frozenset[str]:
        """The codes that were given outright."""
        return frozenset(self.select) - {"default", "all"}

    @property
    def verb(self) -> str:
        return "Would fix" if self.diff else "Fixed"

    def require_sense(self) -> None:
        if self.unsafe_fixes and not (self.fix or self.diff):
            raise click.UsageError("--unsafe-fixes needs --fix, or --diff to see what it would do")
        if self.unsafe_fixes and not self.named:
            raise click.UsageError("--unsafe-fixes can change how a model looks, so name each code with --select CODE")
        if self.diff and self.output_format != "text":
            raise click.UsageError("--diff prints changes and no findings, so it takes no --output-format")

    @property
    def shown(self) -> Threshold:
        is_brief = self.output_format in ("text", "github") and not self.preset
        return Threshold(Severity(self.min_severity or (Severity.WARNING if is_brief else Severity.HINT)), self.named)


class _Outcome(NamedTuple):
    findings: list["Finding"]
    fixed: frozenset[str]
    output: bytes = b""
    named: "NamedPaths | None" = None
    files: int = 1


class _SettingsByFolder(dict[Path, "Settings"]):
    """Unlike a cached function, it can go to a worker."""

    def __init__(self, options: _Options) -> None:
        self._options = options

    def __missing__(self, folder: Path) -> "Settings":
        from mdl_ls.api.settings import settings_in

        options = self._options
        settings = settings_in(folder).with_flags(options.select, options.ignore, options.preset)
        return self.setdefault(folder, settings.with_game_data(options.game_data).showing(options.shown))


def _check_file(path: Path, options: _Options, by_folder: _SettingsByFolder) -> _Outcome:
    from mdl_ls.api import files
    from mdl_ls.api.checking import check_data
    from mdl_ls.api.fixing import asked_for
    from mdl_ls.api.formats import format_of

    data, settings = read_input(path), by_folder[path.parent]
    fixes = options.diff or (options.fix and not files.packed_map_holding(path))
    choose = asked_for(options.named, options.unsafe_fixes) if fixes else None
    checked = check_data(data, format_of(path, data), settings, path, choose, options.output_format == "text")
    output = b""
    if options.diff:
        from mdl_ls.api.diffs import unified_diff

        output = unified_diff(checked.old_text, checked.new_text, path.as_posix())
    elif options.fix and path == STDIN:
        output = checked.data
    elif checked.fixed:
        files.write(path, checked.data, was=data)
    return _Outcome(checked.findings, checked.fixed, output, checked.named)


def _outcomes(batch: Batch, found: list[Path], options: _Options) -> Iterator[tuple[Path, _Outcome]]:
    """Of each model and placement file, and then of each map's own data."""
    from mdl_ls.api.files import absolute
    from mdl_ls.api.walking import data_by_map

    def check_map(root: Path) -> _Outcome:
        from mdl_ls.api.assets.checking import check_map_data

        return _Outcome(check_map_data(maps[root], by_folder[root], named), frozenset(), files=len(maps[root]))

    (others, maps), named = data_by_map(found), dict[Path, "NamedPaths"]()
    by_folder = _SettingsByFolder(options)
    check_file = partial(_check_file, options=options, by_folder=by_folder)
    modules = ["mdl_ls.api.checking", *(["mdl_ls.mdx"] if Format.MDX in map(named_format, others) else [])]
    for path, outcome in batch.run(check_file, others, modules=modules):
        if outcome.named:
            named[absolute(path)] = outcome.named
        yield path, outcome
    yield from batch.run(check_map, list(maps), spread=False)


def _tell_of_packed_maps(found: list[Path]) -> None:
    """Those that merely lie in a folder are checked, and do not stop the other files from being fixed."""
    from mdl_ls.api.files import NEVER_WRITTEN, packed_map_holding

    for packed_map in filter(None, dict.fromkeys(map(packed_map_holding, found))):
        tell(f"{printable(str(packed_map))}: not fixed: {NEVER_WRITTEN}")


def _summary(findings: list["Finding"], checked: int, changed: int, options: _Options) -> str:
    from mdl_ls.api.findings import Remedy
    from mdl_ls.cli.output import is_packed

    counts = Counter(finding.severity for finding in findings)
    found = listed([counted(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity]])
    asked = Threshold(Severity.WARNING, options.named)
    writable = [each for each in findings if asked.passes(each.code, each.severity) and not is_packed(each)]
    if not (options.fix or options.diff):
        fixable = sum(each.fixable for each in writable)
        offer = f" --fix mends {fixable:,}." if fixable else ""
        return f"Checked {counted(checked, 'file')}: {found or 'nothing found'}.{offer}"
    summary = f"{options.verb} {changed:,} of {counted(checked, 'file')}, leaving {found or 'no finding'}."
    if options.unsafe_fixes:
        left = Counter(finding.remedy for finding in writable if finding.code in options.named)
        if choices := left[Remedy.CHOICE]:
            summary += f" For {choices:,} there is a choice of fixes, to be made in the editor."
        if refused := left[Remedy.SAFE] + left[Remedy.UNSAFE]:
            summary += f" For {refused:,} the fix cannot be applied yet; the quick fix in the editor says why."
    return summary


@click.command()
@PATHS
@click.option("--fix", is_flag=True, help="Apply the safe fixes of errors, warnings, and what --select names.")
@click.option("--unsafe-fixes", is_flag=True, help="For what --select names, apply a fix that is not safe as well.")
@click.option("--diff", is_flag=True, help="Change nothing; show what --fix would change.")
@click.option("--select", metavar="CODES", multiple=True, callback=_codes, help="Run only these checks, and show them.")
@click.option("--ignore", metavar="CODES", multiple=True, callback=_codes, help="Leave these checks out.")
@click.option(
    "--min-severity",
    type=click.Choice([severity.value for severity in Severity]),
    help="Show findings down to this.  [default: warning for text and github, else hint]",
)
@click.option("--preset", type=click.Choice(["hive"]), help="Predict what the Hive Workshop checker will say.")
@click.option(
    "--output-format", type=click.Choice(["text", "concise", "json", "github"]), default="text", show_default=True
)
@GAME_DATA
def check(paths: tuple[Path, ...], **given: Any) -> None:
    """Find faults in models, placement files and maps.

    A PATH is a file, a folder, a packed map, or - for standard input. CODES are separated by commas; `mdl-ls rule`
    lists them. The lines of an .mdx are those that `mdl-ls view` prints.
    """
    options = _Options(**given)
    options.require_sense()

    from mdl_ls.api.formats import CHECKED_SUFFIXES
    from mdl_ls.api.idle_checks import idle_in_run
    from mdl_ls.api.sources.maps import maps_held_still
    from mdl_ls.cli import output

    def is_shown(finding: "Finding") -> bool:
        return threshold.passes(finding.code, finding.severity)

    threshold = options.shown
    batch, findings, fixed, checked = Batch(), list["Finding"](), list[str](), 0
    # Standard output may be for the fixed model.
    echo = partial(click.echo, err=options.fix and STDIN in paths)
    format_file = None if options.diff else output.FILE_BY_FILE.get(options.output_format)
    click.get_current_context().with_resource(maps_held_still())
    found = batch.expand(paths, CHECKED_SUFFIXES, writing=options.fix and not options.diff, into_maps=True)
    if options.fix and not options.diff:
        _tell_of_packed_maps(found)
    for notice in idle_in_run(found, _SettingsByFolder(options).__getitem__):
        tell(notice)
    for path, outcome in _outcomes(batch, found, options):
        checked += outcome.files
        findings += outcome.findings
        if outcome.fixed:
            fixed.append(f"{options.verb} {printable(str(path))}: {', '.join(sorted(outcome.fixed))}")
        if outcome.output:
            write_output(outcome.output)
        if format_file and (shown := list(filter(is_shown, outcome.findings))):
            echo(format_file(shown))
    if options.output_format == "json":
        echo(output.as_json(list(filter(is_shown, findings))))
    rest = [finding for finding in findings if not is_shown(finding)]
    if rest and options.output_format == "text" and not options.diff:
        echo(output.table(rest))
    if fixed:
        tell("\n".join(fixed))
    if checked and options.output_format in ("text", "concise"):
        tell(_summary(findings, checked, len(fixed), options))
    is_faulty = any(finding.severity.reaches(Severity.WARNING) for finding in findings)
    batch.exit(FINDINGS if is_faulty or (options.diff and fixed) else 0)
