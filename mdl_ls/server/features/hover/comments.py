"""Comments that mean something: directives, what MDX keeps in them, and the banners that tools write."""

from mdl_ls.model.mdx_text.mdx_comments import ITEMS, names_in
from mdl_ls.rules import RULES
from mdl_ls.rules.engine.suppression import DIRECTIVE
from mdl_ls.server.markdown import bullets, code

_WRITERS = {
    b"war3 model editor": "Magos' War3 Model Editor. It leaves out fields that are 0, and keeps only one UV set.",
    b"magosx.com": "Magos' War3 Model Editor. It leaves out fields that are 0, and keeps only one UV set.",
    b"ogre-lord": "Matrix Eater, the forerunner of Retera Model Studio, from an MDX file.",
    b"retera": "Retera Model Studio, or Matrix Eater before it. They read a model line by line, and split on tabs.",
    b"mdlxconv": "MdlxConv. It may write `static Visibility`, which MDX cannot store.",
    b"// converted ": "MdlxConv. It may write `static Visibility`, which MDX cannot store.",
    b"mdlvis": "MdlVis.",
    b"mdlfile version": "Blizzard's own code: the World Editor, the art tools or YobGul's converter.",
}


_KEPT = "The MDX holds this, and MDL has no way to say it. It goes back into the MDX; what you change on the line wins."
_UNKNOWN_ITEM = "This release does not know it, and will not save the model as MDX while it is here."


def _kept_for_mdx(comment: bytes) -> list[str]:
    items = [f"{code(name)}: {ITEMS.get(name, _UNKNOWN_ITEM)}" for name in names_in(comment)]
    return [_KEPT, bullets(items)] if items else []


def explain(comment: bytes) -> list[str]:
    kept = _kept_for_mdx(comment)
    if directive := DIRECTIVE.search(comment):
        codes = directive[1].replace(b",", b" ").decode("ascii", "replace").split()
        return [*kept, *(f"Hides `{name}` here: {RULES[name].summary}" for name in codes if name in RULES)]
    if kept:
        return kept
    text = comment.lower()
    writer = next((writer for mark, writer in _WRITERS.items() if mark in text), None)
    if writer is None and b"exported on" in text:
        writer = (
            "the Blender exporter, or another that copies its banner."
            if b" by " in text
            else _WRITERS[b"mdlfile version"]
        )
    return [f"This banner is written by {writer}"] if writer else []
