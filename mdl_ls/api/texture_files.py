"""What is wrong with the files of textures."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mdl_ls.api.files import explain
from mdl_ls.api.sources.finder import Finder, Found
from mdl_ls.api.sources.folder import LinkOutside
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import TEXTURE_EXTENSIONS
from mdl_ls.severity import Severity

if TYPE_CHECKING:
    from mdl_ls.textures import Flaw


def flaw_in(found: Found, on_model: bool) -> "Flaw | None":
    """A file that we cannot get at may be sound, so that is only a warning."""
    from mdl_ls.textures import Flaw, worst_flaw  # Only a model whose textures are at hand waits for it.

    try:
        return worst_flaw(found.read(), on_model)
    except LinkOutside:
        return None
    except (MdlError, OSError) as error:
        return Flaw(Severity.WARNING, f"cannot be read: {explain(error)}")


def flaws_by_image(finder: Finder) -> Callable[[bytes], "Flaw | None"]:
    """Each is looked at once, when it is first asked for. The game's own files are not the user's to mend."""

    known: dict[bytes, Flaw | None] = {}

    def flaw_of(image: bytes) -> "Flaw | None":
        if image not in known:
            found = finder.find(image, TEXTURE_EXTENSIONS)
            known[image] = flaw_in(found, on_model=True) if found and not finder.is_of_game(found) else None
        return known[image]

    return flaw_of
