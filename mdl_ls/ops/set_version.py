"""Changes a model's `FormatVersion`."""

from collections.abc import Iterator
from typing import Annotated

from mdl_ls.errors import MdlError
from mdl_ls.model import Model, spaces
from mdl_ls.ops.engine import Arg, Cursor, Operation, Prompt, Result
from mdl_ls.ops.versions.conversion import CLASSIC, converted
from mdl_ls.schema import Space
from mdl_ls.schema.header import VERSION, VERSIONS
from mdl_ls.wording import counted


def _texture_notes(model: Model) -> Iterator[str]:
    images = [target.owner.string("Image") or b"" for target in spaces.members(model, Space.TEXTURE)]
    if count := sum(image.lower().endswith((b".dds", b".tif")) for image in images):
        yield f"before 1.32 the game reads no DDS or TIF: convert {counted(count, 'texture')} to BLP"


class SetVersion(Operation, frozen=True):
    """Convert between the classic version, 800, and the Reforged ones.

    Between 1000 and 1100, an HD material's six layers become the slots of one, or the other way round. For 800, skin
    weights become matrix groups and HD materials become classic layers, over team colour where they are opaque. Only
    the finest level of detail stays, and textures that are no longer used go. A later version does not make a classic
    model HD.

    If anything would be lost, it lists that and changes nothing, unless the loss is allowed.
    """

    cost = 4
    version: Annotated[int, Arg("800 for the classic game; or 1000, 1100 and so on up to 1800 for Reforged.")]
    allow_loss: Annotated[bool, Arg("Drop or simplify what that version cannot hold.")] = False

    def obstacle(self, model: Model) -> str | None:
        if self.version not in VERSIONS:
            return f"{self.version} is not a known version; give 800, 1000, 1100 and so on up to {max(VERSIONS)}"
        return None if model.first(VERSION) else "the model has no `Version` block"

    def edits(self, model: Model) -> Result:
        conversion, old = converted(model, self.version), model[spaces.format_version]
        if conversion.losses and not self.allow_loss:
            advice = "To go ahead, allow the loss (`--allow-loss`)"
            raise MdlError(f"version {self.version} would lose {conversion.lost}. {advice}")
        notes = [f"lost {loss}" for loss in conversion.losses]
        if conversion.passes and self.version == CLASSIC:
            notes += _texture_notes(conversion.passes.model)
        if self.version == 900:
            notes.append("900 belongs to the Reforged beta, and the game may not load it; 1000 has the same fields")
        if old in (None, self.version):
            return Result(conversion.passes, f"made it fit version {self.version}", notes)
        return Result(conversion.passes, f"changed the version from {old} to {self.version}", notes)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Prompt]:
        if cursor.block and cursor.block.kind is VERSION:
            yield Prompt("Convert to another version...", {})
