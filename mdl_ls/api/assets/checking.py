"""The checks of a map's own data, which come after those of its models."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mdl_ls.api.assets.map_data import MapData, data_of
from mdl_ls.api.assets.missing_art import missing_in
from mdl_ls.api.assets.model_paths import PathsOfModels
from mdl_ls.api.assets.other_textures import flawed_textures
from mdl_ls.api.assets.uses import Uses
from mdl_ls.api.checking import MAX_FINDINGS
from mdl_ls.api.findings import Finding
from mdl_ls.api.named_files import NamedPaths
from mdl_ls.api.rule_selection import Selection
from mdl_ls.api.settings import Settings
from mdl_ls.api.sources.finder import Finder
from mdl_ls.mapdata.files import INFO_FILES, data_file_named
from mdl_ls.rules import Rule
from mdl_ls.rules.maps import DAMAGED_MAP_DATA, UNUSED_IMPORT
from mdl_ls.rules.materials.texture_files import BAD_TEXTURE_FILE
from mdl_ls.rules.nodes.named_models import FILE_NOT_FOUND
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more, counted, listed

_MOST_NAMED = 3


def check_map_data(paths: Sequence[Path], settings: Settings, named: dict[Path, NamedPaths]) -> list[Finding]:
    """For data files of one map. What concerns the whole map is said of its `war3map.w3i`.

    `named` is what the checks of its models have found in them, by absolute path.
    """
    finder, selection = Finder(paths[0], settings), Selection(settings)
    if not finder.map:
        return []
    data, findings = data_of(finder.map), list[Finding]()

    def report(rule: Rule, path: Path, faults: Iterator[tuple[str, int | None]]) -> None:
        if severity := selection.severity(rule.code, rule.severity):
            for message, offset in faults:
                findings.append(
                    Finding(path=str(path), code=rule.code, severity=severity, message=message, offset=offset)
                )

    for path in paths:
        name = data_file_named(path.name) or path.name
        report(DAMAGED_MAP_DATA, path, _damage(data, name))
        report(FILE_NOT_FOUND, path, _missing(data, name, finder))
        if name in INFO_FILES and (selection.is_on(UNUSED_IMPORT) or selection.is_on(BAD_TEXTURE_FILE)):
            uses = Uses(data, finder, PathsOfModels(named), settings)
            report(UNUSED_IMPORT, path, _unused(data, uses))
            if selection.is_on(BAD_TEXTURE_FILE):
                findings += _textures(data, uses, path.parent, settings)
    return findings


def _damage(data: MapData, name: str) -> Iterator[tuple[str, int | None]]:
    if fault := data.fault_of(name):
        yield str(fault), fault.offset


def _missing(data: MapData, name: str, finder: Finder) -> Iterator[tuple[str, int]]:
    found = list(missing_in(data, name, finder))
    for rank, (missing, owner, offset) in enumerate(found[:MAX_FINDINGS], 1):
        left = len(found) - rank if rank == MAX_FINDINGS else 0
        yield f"{owner}: {missing.message}{and_more(left, 'missing file')}", offset


def _textures(data: MapData, uses: Uses, root: Path, settings: Settings) -> Iterator[Finding]:
    """`root` is the map, as the user has named it."""
    selection, code = Selection(settings), BAD_TEXTURE_FILE.code
    for found, flaw in flawed_textures(data, uses):
        path = root / found.location.relative_to(data.map.root)
        if not settings.excludes(path) and (severity := selection.severity(code, flaw.severity)):
            yield Finding(path=str(path), code=code, severity=severity, message=f"this texture {flaw.words}")


def _unused(data: MapData, uses: Uses) -> Iterator[tuple[str, None]]:
    if uses.notice:
        yield uses.notice, None
    if unused := sorted((data.members[path] for path in uses.unused), key=lambda each: (-each.size, each.name.lower())):
        names = listed([f'"{excerpt(member.name, 80)}"' for member in unused[:_MOST_NAMED]])
        size, others = counted(sum(member.size for member in unused), "byte"), max(len(unused) - _MOST_NAMED, 0)
        message = (
            f"nothing in the map names {counted(len(unused), 'file')} of {size}: {names}{and_more(others, 'file')}"
        )
        yield f"{message}; `mdl-ls assets --unused` lists them", None
