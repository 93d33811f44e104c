"""Changes a model's `FormatVersion`."""

from collections.abc import Iterator
from typing import Annotated

from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.ops.engine import SEQUENCES, Arg, Cursor, Operation, Prompt, Result
from mdl_ls.ops.versions.conversion import CLASSIC, converted
from mdl_ls.ops.versions.overlaps import part_sequences
from mdl_ls.schema import Space
from mdl_ls.schema.header import VERSION, VERSIONS
from mdl_ls.wording import counted

_BETA = 900


def _texture_notes(model: Model) -> Iterator[str]:
    images = [target.owner.string("Image") or b"" for target in spaces.members(model, Space.TEXTURE)]
    if count := sum(image.lower().endswith((b".dds", b".tif")) for image in images):
        yield f"before 1.32 the game reads no DDS or TIF: convert {counted(count, 'texture')} to BLP"


def _obstacle(model: Model, version: int) -> str | None:
    if version not in VERSIONS:
        return f"{version} is not a known version; give 800, 1000, 1100 and so on up to {max(VERSIONS)}"
    return None if model.first(VERSION) else "the model has no `Version` block"


def in_version(model: Model, version: int, allow_loss: bool) -> Result:
    """The beta's version is taken too, since a part must match a host that has it."""
    if reason := _obstacle(model, version):
        raise MdlError(reason)
    conversion, old = converted(model, version), model[spaces.format_version]
    if conversion.losses and not allow_loss:
        raise MdlError(f"version {version} would lose {conversion.lost}. To go ahead, allow the loss (`--allow-loss`)")
    notes = [f"lost {loss}" for loss in conversion.losses]
    if conversion.passes and version == CLASSIC:
        notes += _texture_notes(conversion.passes.model)
    if old in (None, version):
        return Result(conversion.passes, f"made it fit version {version}", notes)
    return Result(conversion.passes, f"changed the version from {old} to {version}", notes)


class SetVersion(Operation, frozen=True):
    """Convert between the classic version, 800, and the Reforged ones.

    Between 1000 and 1100, an HD material's six layers become the slots of one, or the other way round. For 800, skin
    weights become matrix groups and HD materials become classic layers, over team colour where they are opaque. Only
    the finest level of detail stays, and textures that are no longer used go. A later version does not make a classic
    model HD.

    If anything would be lost, it lists that and changes nothing, unless the loss is allowed. It does not convert to
    900, which the game may not load. Older tools, such as mdx-m3-viewer 5.12, read no version above 1000.
    """

    cost = 4
    version: Annotated[int, Arg("800 for the classic game; or 1000, 1100 and so on up to 1800 for Reforged.")]
    allow_loss: Annotated[bool, Arg("Drop or simplify what that version cannot hold.")] = False

    def obstacle(self, model: Model) -> str | None:
        if self.version == _BETA != model[spaces.format_version]:
            return "900 belongs to the Reforged beta, and the game may not load it; give 1000, which has its fields"
        return _obstacle(model, self.version)

    def edits(self, model: Model) -> Result:
        edits, summary, notes = in_version(model, self.version, self.allow_loss)
        passes = Passes(model)
        passes.add(edits)
        if self.version == CLASSIC != model[spaces.format_version] and (moved := part_sequences(passes)):
            which = SEQUENCES.described(model, moved)
            notes = [*notes, f"moved {which} to free time, since the classic game plays overlapping sequences wrongly"]
        return Result(passes, summary, notes)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        if cursor.block and cursor.block.kind is VERSION:
            yield Prompt("Convert to another version...", {})
