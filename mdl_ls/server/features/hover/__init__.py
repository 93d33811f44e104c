"""Explains what is under the cursor."""

import asyncio
from collections.abc import Awaitable

from lsprotocol import types

from mdl_ls.api.sources.finder import Found
from mdl_ls.game_paths import TEXTURE_EXTENSIONS, game_path
from mdl_ls.model import Model
from mdl_ls.model.places import Place
from mdl_ls.server.features.hover import comments, keywords, rows, textures, values
from mdl_ls.server.markdown import plain
from mdl_ls.server.registry import feature
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Closer, Rows, Statement


def _paragraphs(model: Model, place: Place) -> list[str]:
    leaf, token, field = place.leaf, place.token, place.field
    if token is None:
        return []
    if token.kind == "comment":
        return comments.explain(token.text)
    if isinstance(leaf, Closer) and leaf is place.entity.block.closer:
        return [f"End of {keywords.heading(model, place.entity)}"]
    if isinstance(leaf, Rows):
        return keywords.tangent(token) if token.kind == "word" else rows.explain(model, place)
    if not isinstance(leaf, Statement) or field is None:
        return []
    if token.text == b"static":
        return [keywords.STATIC]
    if place.on_heading:
        return [keywords.heading(model, place.entity), *keywords.explain(field)]
    meaning = values.explain(model, place.entity, field, leaf, token)
    if token == leaf.name_token() or not meaning:
        return [f"**{field.name}** in `{place.entity.field.name}`", *meaning, *keywords.explain(field)]
    return meaning


def _shown(snapshot: Snapshot, place: Place, paragraphs: list[str]) -> types.Hover:
    text = "\n\n".join(paragraphs)
    if not snapshot.client.markdown_hovers:
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, plain(text)), snapshot.range(place.span))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), snapshot.range(place.span))


async def _with_texture(snapshot: Snapshot, place: Place, paragraphs: list[str], found: Found) -> types.Hover:
    """After the title, since a hover is cut off at the height of a few lines."""
    with_pictures = snapshot.client.markdown_hovers and snapshot.client.pictures
    texture = await asyncio.to_thread(textures.explain_file, found, with_pictures)
    return _shown(snapshot, place, [paragraphs[0], *texture, *paragraphs[1:]])


@feature(types.TEXT_DOCUMENT_HOVER)
def hover(snapshot: Snapshot, params: types.HoverParams) -> types.Hover | Awaitable[types.Hover] | None:
    place = snapshot.place(params.position)
    if not place or not (paragraphs := list(filter(None, _paragraphs(snapshot.model, place)))):
        return None
    if path := textures.path_at(snapshot.model, place):
        if found := snapshot.finder.find(path, TEXTURE_EXTENSIONS):
            return _with_texture(snapshot, place, paragraphs, found)
        if snapshot.path and snapshot.finder.may_be_stock(game_path(path), ()):
            paragraphs.append(textures.NEEDS_GAME_DATA)
    return _shown(snapshot, place, paragraphs)
