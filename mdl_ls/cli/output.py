"""The ways to print findings. Whatever came from a model or a file name is made printable first."""

import json
from collections.abc import Callable
from pathlib import PurePath
from unicodedata import combining, east_asian_width

import click

from mdl_ls.api.findings import Finding
from mdl_ls.severity import Severity
from mdl_ls.wording import printable

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "blue", Severity.HINT: "cyan"}
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}


def _place(finding: Finding) -> str:
    path = printable(finding.path or "-")
    return f"{path}:{finding.line}:{finding.column}" if finding.line else f"{path}: byte {finding.offset or 0}"


def _headline(finding: Finding) -> str:
    label = click.style(f"{finding.severity}[{finding.code}]", fg=_COLOURS[finding.severity], bold=True)
    block = f"in {finding.block}: " if finding.block else ""
    return f"{label}: {printable(block + finding.message)}"


def concise(finding: Finding) -> str:
    return f"{_place(finding)}: {_headline(finding)}"


def _columns(text: str) -> int:
    return sum(0 if combining(character) else 1 + (east_asian_width(character) in "WF") for character in text)


def text(finding: Finding) -> str:
    number = str(finding.line or "")
    margin = " " * len(number)
    lines = [_headline(finding), f"{margin}--> {_place(finding)}"]
    if finding.excerpt:
        before, marked, after = (printable(part.replace("\t", "    ")) for part in finding.excerpt)
        carets = click.style("^" * max(_columns(marked), 1), fg=_COLOURS[finding.severity], bold=True)
        lines += [f"{margin} |", f"{number} | {before}{marked}{after}", f"{margin} | {' ' * _columns(before)}{carets}"]
    lines += [f"{margin} = line {line}: {printable(message)}" for message, line in finding.related[:3]]
    if finding.advice:
        lines.append(
            f"{margin} = {'fix (--fix)' if finding.fixable else 'quick fix in the editor'}: {printable(finding.advice)}"
        )
    return "\n".join(lines) + "\n"


def _escape(value: object, characters: str) -> str:
    return printable(str(value)).translate({ord(character): f"%{ord(character):02X}" for character in characters})


def github(finding: Finding) -> str:
    properties = {
        "title": f"mdl-ls ({finding.code})",
        "file": PurePath(finding.path or "-").as_posix(),
        "line": finding.line,
    }
    properties["endLine"] = finding.endLine
    message = finding.message
    if finding.line == finding.endLine:  # GitHub refuses columns on a range of lines.
        properties |= {"col": finding.column, "endColumn": finding.endColumn}
    if finding.block:  # The lines are those of the text view, which GitHub does not have.
        properties = {name: properties[name] for name in ("title", "file")}
        message = f"in {finding.block}, line {finding.line} of the text view: {message}"
    listed = ",".join(f"{name}={_escape(value, '%:,')}" for name, value in properties.items() if value is not None)
    return f"::{_GITHUB_LEVELS.get(finding.severity, 'notice')} {listed}::{_escape(message, '%')}"


def as_json(findings: list[Finding]) -> str:
    """ASCII, so that it reads the same through any console or pipe."""
    return "[" + ",\n ".join(json.dumps(finding.as_json()) for finding in findings) + "]"


ONE_BY_ONE: dict[str, Callable[[Finding], str]] = {"text": text, "concise": concise, "github": github}
