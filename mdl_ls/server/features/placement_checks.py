"""Diagnostics for the JSON of a placement file.

Editors ask with a command. As an open document, the JSON would be offered every feature that is meant for models.
"""

import asyncio
from pathlib import Path
from typing import Any

import msgspec

import doo_support
from mdl_ls.api.assets.placed_types import placed_in
from mdl_ls.api.rule_selection import Selection
from mdl_ls.server.features.binary_files import file_at, settings_for
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import command
from mdl_ls.server.server import Server
from mdl_ls.severity import Severity
from mdl_ls.syntax.lines import Lines, Unit


class Check(msgspec.Struct):
    uri: str
    text: str


def _diagnostics(text: str, path: Path, unit: Unit) -> list[dict[str, Any]]:
    problems = doo_support.check_json(text, placed_in(path))
    if not problems:
        return []
    data, settings = text.encode("utf-8", "replace"), settings_for(path)
    selection, is_excluded = Selection(settings), settings.excludes(path)
    by_character, for_client = Lines.of(data, Unit.CODE_POINT), Lines.of(data, unit)

    def position(characters: int) -> dict[str, int]:
        line, column = for_client.position(by_character.offset_after(characters))
        return {"line": line, "character": column}

    found = []
    for code, level, message, start, end in problems:
        severity: Severity | None = Severity(level)
        if code:  # No setting hides the reason for a refusal.
            severity = None if is_excluded else selection.severity(code, Severity(level))
        if severity:
            range_ = {"start": position(start), "end": position(end)}
            diagnostic = {"range": range_, "severity": severity.rank, "source": "mdl-ls", "message": message}
            found.append(diagnostic | ({"code": code} if code else {}))
    return found


@command("mdl.checkDooJson", Check)
async def check_placements(server: Server, request: Check) -> Json:
    return Json(await asyncio.to_thread(_diagnostics, request.text, file_at(request.uri), server.unit))
