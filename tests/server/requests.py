"""Calls the reading and completion features directly, and gives their answers as text."""

import asyncio
import atexit
import re
from inspect import isawaitable

from lsprotocol import converters, types

from mdl_ls.server.features import completion, inlay_hints, navigation
from tests.lsp import applied
from tests.markup import TORCH, changed
from tests.snapshots import DOCUMENT, snapshot_of

structure = converters.get_converter().structure
_LOOP = asyncio.new_event_loop()
atexit.register(_LOOP.close)


def answer(result):
    result = _LOOP.run_until_complete(result) if isawaitable(result) else result
    return getattr(result, "value", result)


def marked(*pieces, base=TORCH):
    """`base` with marks put in: each piece is some of its text, with marks."""
    return changed(base, *(text for piece in pieces for text in (re.sub(r"«|»|\$0", "", piece), piece)))


def cursor_and_ranges(text):
    snapshot, ranges = snapshot_of(text)
    [cursor] = [start for start, end in ranges if start == end]
    return snapshot, snapshot.position(cursor), [(start, end) for start, end in ranges if start != end]


def offsets(snapshot, range_):
    return snapshot.offsets(structure(range_, types.Range))


def text_in(snapshot, range_):
    return snapshot.lines.slice(*offsets(snapshot, range_)).decode()


def definitions(snapshot, at):
    found = answer(navigation.definition(snapshot, types.DefinitionParams(DOCUMENT, at)))
    return [offsets(snapshot, location["range"]) for location in found or ()]


def references(snapshot, at, declaration=False):
    params = types.ReferenceParams(types.ReferenceContext(declaration), DOCUMENT, at)
    return [snapshot.model.tree.range(span) for span in answer(navigation.find_references(snapshot, params))[0]]


def hints(snapshot, start, end):
    """(offset, label)"""
    range_ = types.Range(snapshot.position(start), snapshot.position(end))
    found = answer(inlay_hints.inlay_hints(snapshot, types.InlayHintParams(DOCUMENT, range_)))
    return [(snapshot.offset(types.Position(**hint["position"])), hint["label"]) for hint in found]


def listing(snapshot, at, trigger=None):
    context = trigger and types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, trigger)
    return completion.listing(snapshot, types.CompletionParams(DOCUMENT, at, context))


def expanded(snippet):
    """What an editor shows for a snippet, before any blank is changed."""
    piece = re.compile(r"\\([$}\\])|\$\d+|\$\{\d+:((?:\\.|[^\\}])*)\}|\$\{\d+\|([^,|]*)[^}]*\}")
    return piece.sub(lambda found: found[1] or expanded(found[2] or "") or found[3] or "", snippet)


def accepted(data, item):
    """The text after a completion item is chosen, indented as an editor would."""
    item = structure(item, types.CompletionItem) if isinstance(item, dict) else item
    text, start = item.text_edit.new_text, item.text_edit.range.start
    if item.insert_text_format == types.InsertTextFormat.Snippet:
        indent = re.match(rb"[ \t]*", data.splitlines()[start.line] if data.splitlines()[start.line :] else b"")[0]
        text = expanded(text).replace("\n", ("\r\n" if b"\r\n" in data else "\n") + indent.decode())
    return applied(data, [types.TextEdit(item.text_edit.range, text), *(item.additional_text_edits or ())]).decode()
