"""Textures whose files are there, but not sound."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mdl_ls import progress
from mdl_ls.model import Model
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Report, Rule
from mdl_ls.rules.engine.registry import checks_slowly
from mdl_ls.schema.materials import TEXTURES
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt

if TYPE_CHECKING:
    from mdl_ls.textures import Flaw

BAD_TEXTURE_FILE = Rule(
    "bad-texture-file",
    Severity.ERROR,
    """A texture's file cannot be decoded, or lacks the mipmaps that a model needs.

    It is an error if the file is cut short, is another kind of picture under a texture's name, or has a damaged header:
    the game shows a substitute or no model. Missing mipmaps, and a compressed DDS whose sides are not multiples of 4,
    are warnings, and a BLP's JPEG header of over 624 bytes is a hint. Those come from format notes and from
    mdx-m3-viewer. Export the texture again to mend any of them. [Maps](maps.md#texture-files) has the details.
    """,
)


@checks_slowly(BAD_TEXTURE_FILE).needing(inputs.TEXTURE_FLAW)
def texture_files(model: Model, flaw_of: Callable[[bytes], "Flaw | None"]) -> Iterator[Report]:
    for bitmap in progress.steps([bitmap for block in model.blocks(TEXTURES) for bitmap in block.children]):
        image, path = bitmap.statement("Image"), bitmap.string("Image")
        if image and path and not bitmap.integer("ReplaceableId") and (flaw := flaw_of(stored_path(bitmap, "Image"))):
            message = f'"{excerpt(path, 80)}" {flaw.words}'
            yield BAD_TEXTURE_FILE.at(bitmap.value_span(image), message, severity=flaw.severity)
