"""Completion. The server does the matching, so that a number can be found by its name and long lists stay short."""

from collections.abc import Awaitable
from itertools import chain, islice
from typing import Any, NamedTuple

from lsprotocol import types

from mdl_ls.errors import MdlError
from mdl_ls.ops.add import Addition
from mdl_ls.schema import Field, Form
from mdl_ls.server.features.completion import blocks, fields, values
from mdl_ls.server.features.completion.choices import Choice, Offer, matches
from mdl_ls.server.features.completion.context import Context, context_at
from mdl_ls.server.markdown import plain
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import server_feature
from mdl_ls.server.server import Server
from mdl_ls.server.slow_work import in_background
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Span, decode, excerpt

MAX_ITEMS = 100

Item = dict[str, Any]


def offer_at(context: Context) -> Offer:
    field, block = context.field, context.block
    starts_block = context.stands_alone and not context.is_static
    if field:
        if starts_block and fields.needs_more_edits(field) and (new := list(blocks.choices(context))):
            return Offer(context.start, new)
        return values.after_keyword(context, field)
    is_word = not context.keyword and [token.kind for token in context.values] in ([], ["word"])
    typed = context.typed_from(context.value_start)
    keywords = matches(typed, fields.choices(context)) if is_word else []
    if context.is_static and is_word:
        return Offer(context.start, keywords)
    if block.field.form is not Form.BLOCK and not context.keyword:
        return Offer(context.value_start, chain(keywords, values.in_row(context)))
    new = list(blocks.choices(context)) if starts_block and is_word else []
    return Offer(context.start, matches(typed, [*keywords, *new]))


class _Writer:
    """Puts choices in the terms that this client knows."""

    def __init__(self, context: Context, offer: Offer) -> None:
        snapshot = context.snapshot
        self.client = snapshot.client
        self.range = snapshot.json_range(Span(snapshot.model.tree.segments[0], offer.start, context.end))
        self.typed = context.typed_from(offer.start)
        line_start = snapshot.lines.line_start(snapshot.lines.line_of(offer.start))
        head = snapshot.lines.slice(line_start, min(offer.start, line_start + 256))
        line_end = snapshot.lines.slice(snapshot.lines.line_end(0), snapshot.lines.line_start(1)) or b"\n"
        self.new_line = decode(line_end + head[: len(head) - len(head.lstrip(b" \t"))])

    def item(self, choice: Choice, rank: int) -> Item:
        kind = self.client.completion_kind(choice.kind)
        item: Item = {"label": excerpt(choice.label, 130), "kind": kind.value, "sortText": f"{rank:03}"}
        if self.typed:
            item["filterText"] = self.typed
        if choice.detail:
            item["detail"] = choice.detail
        if choice.help:
            marked_up = {"kind": "markdown", "value": choice.help}
            item["documentation"] = marked_up if self.client.markdown_completions else plain(choice.help)
        # Editors indent the lines of a snippet themselves.
        if self.client.snippets and (len(choice.parts) > 1 or "\n" in choice.plain):
            item["insertTextFormat"], text = types.InsertTextFormat.Snippet.value, choice.snippet
        elif "\n" in (text := choice.plain):
            text = text.replace("\n", self.new_line)
            if self.client.completions_as_is:
                item["insertTextMode"] = types.InsertTextMode.AsIs.value
        item["textEdit"] = {"range": self.range, "newText": text}
        return item


class Listing(NamedTuple):
    """What is offered, before the slow part: the edits that go with each new block."""

    context: Context
    writer: _Writer
    choices: list[Choice]
    is_cut: bool


def _is_wanted(context: Context, cause: types.CompletionContext | None) -> bool:
    """A list that opens by itself at the end of a line would be chosen from by the Enter that follows."""
    if cause is None or cause.trigger_kind == types.CompletionTriggerKind.Invoked:
        return True
    if cause.trigger_kind == types.CompletionTriggerKind.TriggerCharacter:
        return bool(context.keyword) or context.is_static
    return bool(context.before)


def listing(snapshot: Snapshot, params: types.CompletionParams) -> Listing | None:
    context = context_at(snapshot, snapshot.offset(params.position))
    offer = offer_at(context) if context and _is_wanted(context, params.context) else None
    if not context or not offer or snapshot.lines.line_of(offer.start) != snapshot.lines.line_of(context.cursor):
        return None
    choices = list(islice(offer.choices, MAX_ITEMS + 1))
    if not choices:
        return None
    return Listing(context, _Writer(context, offer), choices[:MAX_ITEMS], len(choices) > MAX_ITEMS)


def _json(edit: types.TextEdit) -> dict[str, Any]:
    ends = {"start": edit.range.start, "end": edit.range.end}
    range_ = {name: {"line": end.line, "character": end.character} for name, end in ends.items()}
    return {"range": range_, "newText": edit.new_text}


def _other_edits(context: Context, addition: Addition) -> list[dict[str, Any]]:
    # Apart, because edits are merged when there are many, and none may cover the typed text.
    sides = blocks.consequences(context, addition)
    return [_json(edit) for side in sides for edit in context.snapshot.text_edits(side)]


def items_of(found: Listing) -> list[Item]:
    """Each comes whole. Editors insert an item without waiting for `completionItem/resolve`, and drop late edits."""
    context, writer = found.context, found.writer
    # Blocks that differ only in name have the same consequences.
    additions = {choice.addition.field: choice.addition for choice in found.choices if choice.addition}
    edits: dict[Field, list[dict[str, Any]]] = {}
    refusals: list[Choice] = []
    for field, addition in additions.items():
        try:
            edits[field] = _other_edits(context, addition)
        except MdlError as error:
            if not context.keyword:
                refusals.append(fields.keyword_alone(field, str(error)))
    possible = [choice for choice in found.choices if not choice.addition or choice.addition.field in edits]
    items = [writer.item(choice, rank) for rank, choice in enumerate(possible + refusals)]
    for item, choice in zip(items, possible, strict=False):
        if choice.addition:
            item["additionalTextEdits"] = edits[choice.addition.field]
    if found.is_cut and items:
        items[-1]["detail"] = "there are more: type part of a name"
    return items


def _result(found: Listing) -> Json:
    return Json({"isIncomplete": True, "items": items_of(found)})


@server_feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" ", '"', "\\"]))
def complete(server: Server, params: types.CompletionParams) -> Json | Awaitable[Json] | None:
    snapshot = server.snapshot(params.text_document.uri)
    if snapshot is None or (found := listing(snapshot, params)) is None:
        return None
    if any(choice.addition for choice in found.choices):
        return in_background(server, "Completing", lambda: _result(found))
    return _result(found)
