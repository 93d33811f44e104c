"""The ways to print findings. Whatever came from a model or a file name is made printable first."""

import json
from collections.abc import Callable
from pathlib import Path, PurePath
from unicodedata import combining, east_asian_width

import click

from mdl_ls.api.files import packed_map_holding
from mdl_ls.api.findings import Finding, Remedy
from mdl_ls.severity import Severity
from mdl_ls.wording import counted, printable

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "blue", Severity.HINT: "cyan"}
_MOST_IN_FULL = 3
_ONCE_UNPACKED = "once the map is saved as a folder"
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}


def _place(finding: Finding) -> str:
    path = printable(finding.path or "-")
    if finding.line:
        return f"{path}:{finding.line}:{finding.column}"
    return path if finding.offset is None else f"{path}: byte {finding.offset}"


def _message(finding: Finding) -> str:
    block = finding.unnamed_block
    return printable(f"in {block}: {finding.message}" if block else finding.message)


def _headline(finding: Finding) -> str:
    label = click.style(f"{finding.severity}[{finding.code}]", fg=_COLOURS[finding.severity], bold=True)
    return f"{label}: {_message(finding)}"


def concise(findings: list[Finding]) -> str:
    return "\n".join(f"{_place(finding)}: {_headline(finding)}" for finding in findings)


def _columns(text: str) -> int:
    return sum(0 if combining(character) else 1 + (east_asian_width(character) in "WF") for character in text)


def _in_full(finding: Finding) -> str:
    number = str(finding.line or "")
    margin = " " * len(number)
    lines = [_headline(finding), f"{margin}--> {_place(finding)}"]
    if finding.excerpt:
        before, marked, after = (printable(part.replace("\t", "    ")) for part in finding.excerpt)
        carets = click.style("^" * max(_columns(marked), 1), fg=_COLOURS[finding.severity], bold=True)
        lines += [f"{margin} |", f"{number} | {before}{marked}{after}", f"{margin} | {' ' * _columns(before)}{carets}"]
    lines += [f"{margin} = line {line}: {printable(message)}" for message, line in finding.related[:3]]
    if finding.advice:
        lines.append(f"{margin} = {_way(finding)}: {printable(finding.advice)}")
    return "\n".join(lines)


def _worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity.rank)


def text(findings: list[Finding]) -> str:
    """Of one file. Where a fault is repeated often, only the first shows its source."""
    by_kind: dict[tuple[str, Severity], list[Finding]] = {}
    for finding in _worst_first(findings):
        by_kind.setdefault((finding.code, finding.severity), []).append(finding)
    paragraphs: list[str] = []
    for first, *others in by_kind.values():
        if len(others) < _MOST_IN_FULL:
            paragraphs += map(_in_full, (first, *others))
        else:
            also = [f"  also {_place(other)}: {_message(other)}" for other in others]
            paragraphs.append("\n".join([_in_full(first), *also]))
    return "\n\n".join(paragraphs) + "\n"


def _flags(finding: Finding, code: str) -> str | None:
    """Those that apply its fix."""
    if finding.remedy is Remedy.SAFE:
        return "--fix" if finding.severity.reaches(Severity.WARNING) else f"--fix --select {code}"
    return f"--fix --unsafe-fixes --select {code}" if finding.remedy is Remedy.UNSAFE else None


def is_packed(finding: Finding) -> bool:
    """Then nothing writes it, neither `--fix` nor an editor."""
    return packed_map_holding(Path(finding.path or "")) is not None


def _way(finding: Finding) -> str:
    if is_packed(finding):
        return f"fix ({_ONCE_UNPACKED})"
    if flags := _flags(finding, finding.code):
        return f"fix ({flags})"
    return "choose in the editor" if finding.remedy is Remedy.CHOICE else "quick fix in the editor"


def _mended_by(findings: list[Finding]) -> str:
    """For findings of one code."""
    loose = [finding for finding in findings if not is_packed(finding)]
    with_flags = [finding for finding in loose if _flags(finding, "CODE")]
    if with_flags:
        # The unsafe fixes take the safe ones along.
        boldest = max(with_flags, key=lambda finding: (finding.remedy is Remedy.UNSAFE, finding.severity.rank))
        way, mended = _flags(boldest, "CODE"), len(with_flags)
    elif mended := sum(finding.advice is not None for finding in loose):
        way = "a quick fix in the editor"
    elif mended := sum(finding.advice is not None for finding in findings):
        way = f"a fix, {_ONCE_UNPACKED}"
    else:
        return "by hand"
    return f"{way}" if mended == len(findings) else f"{way} ({mended:,} of them)"


def table(findings: list[Finding]) -> str:
    """The findings that were not shown, with a row for each code: the worst first, and then the most common."""
    by_code: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: (finding.severity.rank, finding.code)):
        by_code.setdefault(finding.code, []).append(finding)
    rows = [("Code", "Level", "Found", "Files", "Mended by")]
    for alike in sorted(by_code.values(), key=lambda alike: (alike[0].severity.rank, -len(alike))):
        files, size = len({finding.path for finding in alike}), sum(finding.wastedBytes or 0 for finding in alike)
        saving = f" ({counted(size, 'byte')})" if size else ""
        rows.append((alike[0].code, alike[0].severity, f"{len(alike):,}", f"{files:,}", _mended_by(alike) + saving))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    heading, *lines = (
        f"{code:{widths[0]}}  {level:{widths[1]}}  {found:>{widths[2]}}  {files:>{widths[3]}}  {way}"
        for code, level, found, files, way in rows
    )
    advice = "Not shown in full. --select CODE shows them, and `mdl-ls rule CODE` explains them."
    return "\n".join([advice, click.style(heading, bold=True), *lines, ""])


def _escape(value: object, characters: str) -> str:
    return printable(str(value)).translate({ord(character): f"%{ord(character):02X}" for character in characters})


def _annotation(finding: Finding) -> str:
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
        block = f"in {finding.block}, " if finding.unnamed_block else ""
        message = f"{block}line {finding.line} of the text view: {message}"
    listed = ",".join(f"{name}={_escape(value, '%:,')}" for name, value in properties.items() if value is not None)
    return f"::{_GITHUB_LEVELS.get(finding.severity, 'notice')} {listed}::{_escape(message, '%')}"


def github(findings: list[Finding]) -> str:
    return "\n".join(map(_annotation, _worst_first(findings)))


def as_json(findings: list[Finding]) -> str:
    """ASCII, so that it reads the same through any console or pipe."""
    return "[" + ",\n ".join(json.dumps(finding.as_json()) for finding in findings) + "]"


FILE_BY_FILE: dict[str, Callable[[list[Finding]], str]] = {"text": text, "concise": concise, "github": github}
