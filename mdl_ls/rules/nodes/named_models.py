"""Attached and emitted models that the game will not find."""

from collections.abc import Iterator

from mdl_ls.model import Entity
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Report, Rule
from mdl_ls.rules.engine.file_index import FileIndex
from mdl_ls.rules.engine.helpers import field_span
from mdl_ls.rules.engine.registry import checks_blocks
from mdl_ls.rules.materials.textures import path_fixes
from mdl_ls.schema.emitters import PARTICLE, PARTICLE_EMITTER
from mdl_ls.schema.nodes import ATTACHMENT
from mdl_ls.severity import Severity

FILE_NOT_FOUND = Rule(
    "file-not-found",
    Severity.WARNING,
    """An attachment, an emitter or a map's own data names a file that the game will not find.

    A missing model is invisible, and a missing icon is green. In a map, this covers the models, icons and textures of
    object data, and the loading screen. Files are sought as for `texture-not-found`, so without the game's data, no
    path in one of its folders is reported. Nor are the usual ways to ask for nothing, such as `.mdl` and `none.mdl`.
    """,
)


@checks_blocks(ATTACHMENT, PARTICLE_EMITTER, PARTICLE, even_damaged=True).needing(inputs.FILES)
def named_files(owners: list[Entity], files: FileIndex | None) -> Iterator[Report]:
    for owner in owners:
        if files and (missing := files.missing_paths.get(stored_path(owner, "Path"))):
            span = field_span(owner, "Path")
            yield FILE_NOT_FOUND.at(span, missing.message, *path_fixes(span, missing))
