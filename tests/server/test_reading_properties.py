"""Every reading feature, and completion, at many offsets of damaged models."""

import random
from itertools import pairwise

import orjson
import pytest
from lsprotocol import types

from mdl_ls import MdlError, edits
from mdl_ls.ops.add_blocks import AddNode
from mdl_ls.server.actions import operations
from mdl_ls.server.features import (
    colours,
    completion,
    folding,
    hover,
    navigation,
    outline,
    selection,
    type_hierarchy,
    workspace_symbols,
)
from tests import generated
from tests.markup import CASES, TORCH
from tests.mutations import mutated, respaced
from tests.server import requests
from tests.server.requests import answer, offsets, structure
from tests.snapshots import DOCUMENT, document_of

SOURCES = [
    TORCH.encode(),
    respaced(TORCH.encode(), lambda: b" "),
    generated.model(vertices=8, keys=1, tangents=True),
    *(path.read_bytes() for path in sorted(CASES.glob("*.mdl"))),
]


def sent(result):
    """Refuses NumPy's numbers, as the server would."""
    return orjson.loads(orjson.dumps(answer(result)))


def _whole_document(snapshot):
    def check_symbols(symbols):
        for symbol in symbols:
            (start, end), (low, high) = (offsets(snapshot, symbol[key]) for key in ("range", "selectionRange"))
            assert symbol["name"].strip() and start <= low <= high <= end
            check_symbols(symbol["children"])

    check_symbols(sent(outline.outline(snapshot, types.DocumentSymbolParams(DOCUMENT))))
    sent(folding.folding_ranges(snapshot, types.FoldingRangeParams(DOCUMENT)))
    assert all(symbol["name"].strip() for symbol in sent(workspace_symbols.search([snapshot], "")))
    assert all(label for _, label in requests.hints(snapshot, 0, snapshot.lines.size))
    for swatch in sent(colours.colours(snapshot, types.DocumentColorParams(DOCUMENT))):
        same = structure(swatch, types.ColorInformation)
        [choice] = colours.presentations(snapshot, types.ColorPresentationParams(DOCUMENT, same.color, same.range))
        assert choice.text_edit.new_text == requests.text_in(snapshot, swatch["range"])


def _completion(snapshot, at, rng):
    if (found := requests.listing(snapshot, at)) is None:
        return
    some = rng.sample(found.choices, min(len(found.choices), 3))
    for item in sent(completion.items_of(found._replace(choices=some))):
        main = item["textEdit"]["range"]
        assert main["start"]["line"] == main["end"]["line"] == at.line
        assert main["start"]["character"] <= at.character <= main["end"]["character"]
        ranges = [main, *(edit["range"] for edit in item.get("additionalTextEdits", ()))]
        on_its_line = [offsets(snapshot, each)[0] for each in ranges if each["start"]["line"] == at.line]
        assert max(on_its_line) <= offsets(snapshot, main)[1]
        assert all(one[1] <= other[0] for one, other in pairwise(sorted(offsets(snapshot, r) for r in ranges)))


def _at(snapshot, at, rng):
    hover.hover(snapshot, types.HoverParams(DOCUMENT, at))
    offset = snapshot.offset(at)
    sent(navigation.definition(snapshot, types.DefinitionParams(DOCUMENT, at)))
    shown = sent(navigation.highlights(snapshot, types.DocumentHighlightParams(DOCUMENT, at)))
    if len(shown) < navigation.MAX_HIGHLIGHTS // 2 and snapshot.lines.size < navigation.HIGHLIGHT_REACH:
        assert [offsets(snapshot, found["range"]) for found in shown] == requests.references(snapshot, at, True)
    requests.hints(snapshot, offset, min(offset + 300, snapshot.lines.size))
    [selected] = sent(selection.selection_ranges(snapshot, types.SelectionRangeParams(DOCUMENT, [at])))
    start, end = offsets(snapshot, selected["range"])
    assert start <= offset <= end
    for node in sent(type_hierarchy.prepare(snapshot, types.TypeHierarchyPrepareParams(DOCUMENT, at))) or ():
        item = structure(node, types.TypeHierarchyItem)
        sent(type_hierarchy.parents(snapshot, item))
        sent(type_hierarchy.children(snapshot, item))
    _completion(snapshot, at, rng)
    for action in operations._offered(AddNode.action_kind, snapshot, offset, offset):
        try:
            edits.apply(snapshot.model.tree.to_bytes(), action.changes())
        except MdlError as error:
            # These two take a pass over the vertices, which no move of the cursor waits for.
            assert action.disabled or "above 255" in str(error) or "no geoset shows" in str(error)


def exercise(data, rng, positions):
    snapshot = document_of(data.decode("utf-8", "replace")).snapshot()
    _whole_document(snapshot)
    for offset in [0, snapshot.lines.size, *(rng.randint(0, snapshot.lines.size) for _ in range(positions))]:
        _at(snapshot, snapshot.position(snapshot.offset(snapshot.position(offset))), rng)


@pytest.mark.parametrize("seed", range(24))
def test_no_feature_fails_on_a_damaged_model(seed, request):
    if seed % 2:
        request.getfixturevalue("small_chunks")
    rng = random.Random(seed)
    exercise(mutated(rng, rng.choice(SOURCES[:3] if seed % 3 else SOURCES), rng.choice([1, 3, 10])), rng, positions=40)
