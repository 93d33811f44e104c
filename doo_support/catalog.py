"""What each `doo-*` check is for. Listing them needs none of the readers."""

from dataclasses import dataclass
from typing import Literal

from doo_support.errors import KNOWN_VERSIONS

Severity = Literal["error", "warning", "info"]


@dataclass(frozen=True)
class Check:
    code: str
    severity: Severity
    summary: str
    explanation: str  # Markdown
    by_default: bool = True


CHECKS = {
    check.code: check
    for check in (
        Check(
            "doo-signature",
            "error",
            "The file is not a placement file.",
            "A placement file starts with the four bytes `W3do`. This one is empty, or is something else under a "
            "`.doo` name, such as a whole map or a Git LFS pointer.",
        ),
        Check(
            "doo-version",
            "error",
            "The placement file has an unknown version.",
            f"The version must be {KNOWN_VERSIONS}. The layout of any other is unknown, and a guess could show "
            "wrong values, so nothing is read.",
        ),
        Check(
            "doo-layout",
            "info",
            "Says whether the records have skin ids.",
            "Patch 1.32 added a skin id to each record and left the version at 8. Both layouts are tried, and the "
            "one that ends on the last byte is kept. A tool that assumes the other one misreads the file. "
            "Neither is a fault, so this is off unless asked for.",
            by_default=False,
        ),
        Check(
            "doo-is-units",
            "info",
            "The file holds units, not doodads.",
            "`war3mapUnits.doo` has the same header as `war3map.doo`, but its records are units, items and start "
            "locations. The bytes decide, not the name. The JSON lists them under `units`. A file called "
            "`war3map.doo` that holds them gets a warning, since the game reads it as doodads. Under any other name "
            "this is not reported.",
        ),
        Check(
            "doo-truncated",
            "error",
            "The placement file ends early or is damaged.",
            "The data ends inside a record, a count is negative or larger than the bytes left allow, or a unit has "
            "an unknown random mode. `mdl-ls view` shows the records before the damage, marked `incomplete`; that "
            "JSON is never written back. Restore the file from a backup.",
        ),
        Check(
            "doo-trailing-bytes",
            "warning",
            "Bytes follow the end of the placements.",
            "The file goes on after its last record, so a tool appended something or a count is too small. The "
            "JSON keeps the bytes as `trailingBytes`; delete that key to drop them.",
        ),
        Check(
            "doo-odd-value",
            "info",
            "A placement has an unusual value.",
            "A number is NaN or infinite, the chances of one item set add up to more than 100, or an editor id is "
            "used twice. Real maps have such values, and they are kept as stored. Each kind is reported once, at "
            "the first record that has it.",
        ),
        Check(
            "doo-unknown-type",
            "warning",
            "A placed type looks like a custom one, and the map's object data lacks it.",
            "The game has nothing to put there. It happens when placements are copied from "
            "another map, or when an object is deleted on one branch and placed on another. Only ids of the editor's "
            "form, such as `D000` or `h01A`, are checked, in a file beside `war3map.w3i`. Types in a map's own `.slk` "
            "tables count. A map that was taken out of its campaign lacks that campaign's objects: ignore this there.",
        ),
    )
}
