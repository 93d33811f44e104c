"""On a damaged model an action is refused with a message, or makes nothing worse."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from mdl_ls import MdlError, edits
from mdl_ls.server.features.code_actions import actions_at
from mdl_ls.syntax import Statement
from tests.corpus import THOROUGH
from tests.edits.tangled import tangled
from tests.markup import TORCH, reports_of
from tests.mutations import mutated
from tests.snapshots import document_of


def unreadable(reports):
    return Counter(report.rule.code for report in reports if report.rule.code in ("syntax-error", "unknown-keyword"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(600 if THOROUGH else 12))
def test_every_action(seed):
    random = Random(seed)
    text = mutated(random, tangled(seed // 2) if seed % 2 else TORCH.encode(), 2).decode(errors="replace")
    snapshot = document_of(text).snapshot()
    tree = snapshot.model.tree
    offsets = [tree.range(s.span(leaf))[0] for s in tree.segments for leaf in s.leaves if isinstance(leaf, Statement)]
    offered = [action for offset in offsets for action in actions_at(snapshot, offset, offset, ["refactor"])]
    enabled = [action for action in offered if not action.disabled]
    for action in random.sample(enabled, min(len(enabled), 25)):
        with suppress(MdlError):
            new = edits.apply(tree.to_bytes(), action.changes())
            assert not unreadable(reports_of(new)[1]) - unreadable(snapshot.reports), action.title
