"""Completion. The server does the matching, so that a number can be found by its name and long lists stay short."""

from collections.abc import Awaitable
from itertools import chain, islice
from typing import Any, NamedTuple
from uuid import uuid4
from weakref import WeakKeyDictionary

from lsprotocol import types

from mdl_ls.edits.add import Addition
from mdl_ls.errors import MdlError
from mdl_ls.schema import Form
from mdl_ls.server.documents import Document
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
_REMEMBERED_LISTS = 4

Item = dict[str, Any]


class Pending(NamedTuple):
    """The edits that go with a new block. By the time they are asked for, more may have been typed."""

    context: Context
    addition: Addition

    def text_edits(self) -> list[types.TextEdit]:
        # Apart, because edits are merged when there are many, and none may cover the typed text.
        sides = blocks.consequences(self.context, self.addition)
        return [edit for side in sides for edit in self.context.snapshot.text_edits(side)]


_pending: WeakKeyDictionary[Document, list[dict[str, Pending]]] = WeakKeyDictionary()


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
    items: list[Item]
    pending: dict[str, Pending]
    """By the `data` of the items that add a block."""
    resolves: bool


def _is_wanted(context: Context, cause: types.CompletionContext | None) -> bool:
    """A list that opens by itself at the end of a line would be chosen from by the Enter that follows."""
    if cause is None or cause.trigger_kind == types.CompletionTriggerKind.Invoked:
        return True
    if cause.trigger_kind == types.CompletionTriggerKind.TriggerCharacter:
        return bool(context.keyword) or context.is_static
    return bool(context.before)


def listing(snapshot: Snapshot, params: types.CompletionParams) -> Listing:
    context = context_at(snapshot, snapshot.offset(params.position))
    offer = offer_at(context) if context and _is_wanted(context, params.context) else None
    if not context or not offer or snapshot.lines.line_of(offer.start) != snapshot.lines.line_of(context.cursor):
        return Listing([], {}, True)
    writer, choices = _Writer(context, offer), list(islice(offer.choices, MAX_ITEMS + 1))
    items, pending = [writer.item(choice, rank) for rank, choice in enumerate(choices[:MAX_ITEMS])], {}
    if len(choices) > MAX_ITEMS:
        items[-1]["detail"] = "there are more: type part of a name"
    prefix = uuid4().hex
    for item, choice in zip(items, choices, strict=False):
        if choice.addition:
            item["data"] = f"{prefix}:{item['sortText']}"
            pending[item["data"]] = Pending(context, choice.addition)
    return Listing(items, pending, snapshot.client.resolves_completion_edits)


def _json(edit: types.TextEdit) -> dict[str, Any]:
    ends = {"start": edit.range.start, "end": edit.range.end}
    range_ = {name: {"line": end.line, "character": end.character} for name, end in ends.items()}
    return {"range": range_, "newText": edit.new_text}


def with_edits(found: Listing) -> list[Item]:
    """For a client that cannot ask later. Blocks that differ only in name have the same consequences."""
    items, known = [], dict[object, list[dict[str, Any]] | None]()
    for item in found.items:
        if pending := found.pending.get(item.pop("data", "")):
            if (key := pending.addition.field) not in known:
                try:
                    known[key] = list(map(_json, pending.text_edits()))
                except MdlError:
                    known[key] = None
            if known[key] is None:
                continue
            item["additionalTextEdits"] = known[key]
        items.append(item)
    return items


def _result(items: list[Item]) -> Json:
    return Json({"isIncomplete": True, "items": items} if items else None)


async def _complete_slowly(server: Server, found: Listing) -> Json:
    return _result(await in_background(server, "Completing", lambda: with_edits(found)))


@server_feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" ", '"'], resolve_provider=True)
)
def complete(server: Server, params: types.CompletionParams) -> Json | Awaitable[Json] | None:
    if (snapshot := server.snapshot(params.text_document.uri)) is None:
        return None
    found = listing(snapshot, params)
    if found.pending and not found.resolves:
        return _complete_slowly(server, found)
    if found.pending:
        document = server.documents[snapshot.uri]
        _pending[document] = [found.pending, *_pending.get(document, ())][:_REMEMBERED_LISTS]
    return _result(found.items)


@server_feature(types.COMPLETION_ITEM_RESOLVE)
async def resolve(server: Server, item: types.CompletionItem) -> types.CompletionItem:
    if not isinstance(item.data, str):
        return item
    pending = next((offered[item.data] for offered in chain(*_pending.values()) if item.data in offered), None)
    if pending is None:
        raise MdlError("the model has changed since this was offered; ask for it again")
    item.additional_text_edits = await in_background(server, f"Adding {item.label}", pending.text_edits)
    return item
