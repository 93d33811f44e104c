"""What is shown of a damaged MDX, and what is said to be lost."""

import random
import re
from collections import Counter

import pytest

from mdl_ls import MdlError, check, mdl_to_mdx, mdx, mdx_to_mdl, salvage_mdx
from mdl_ls.mdx.mending import Mender
from mdl_ls.rules import RULES
from mdl_ls.rules.text import binary
from tests.corpus import seeds
from tests.markup import TORCH
from tests.mdx.builder import Everything, chunk, chunks_of, file, node, sized, u32
from tests.mdx.fuzz import assert_salvaged_or_refused, damaged

HUGE = 0x7FFFFFFF
WHOLE = mdl_to_mdx(TORCH.encode())
TRACK = b"KGTR" + u32(1, 0, 0xFFFFFFFF, 5, 0, 0, 0)
PIVOTS = chunk(b"PIVT", bytes(24))


def helper(name, *tracks):
    return sized(name.ljust(80, b"\0"), u32(name[0] - ord("a"), 0xFFFFFFFF, 0), *tracks)


def with_word(data, at, number):
    return data[:at] + u32(number) + data[at + 4 :]


def names_in(text):
    return re.findall(rb'\nHelper "(.*?)"', text)


def three_of(tag):
    """The torch, with the one record of this chunk three times over, and where the second starts."""
    chunks = [chunk(each, body * 3 if each == tag else body) for each, body in chunks_of(WHOLE)]
    data = b"MDLX" + b"".join(chunks)
    return data, data.index(tag) + 8 + len(dict(chunks_of(WHOLE))[tag])


def test_a_sound_file_has_no_losses():
    assert salvage_mdx(WHOLE) == (mdx_to_mdl(WHOLE), [])


@pytest.mark.parametrize("data", [b"", b"# Title", b"MDLX", WHOLE[:14], b"MDLXVERX" + WHOLE[8:-1]])
def test_without_a_version_nothing_is_guessed(data):
    with pytest.raises(MdlError):
        salvage_mdx(data)


def test_a_cut_collision_shape_costs_only_itself():
    data = WHOLE + chunk(b"CLID", helper(b"hit"), u32(0), bytes(8))
    text, (loss,) = salvage_mdx(data)
    assert loss.startswith('`CollisionShape "hit"` is lost, with any more of its kind (the CLID chunk')
    assert text == f"// DAMAGED: {loss} // mdx: lost=CollisionShape\n".encode() + mdx_to_mdl(WHOLE)
    assert mdl_to_mdx(text) == WHOLE


@pytest.mark.parametrize("size", [0, 3, 50, 96, 100, 130, HUGE])
def test_a_record_with_a_wrong_size_is_read_by_its_contents(size):
    first, second = helper(b"a"), helper(b"b", TRACK)
    whole = file(chunk(b"HELP", first, second, helper(b"c")), PIVOTS)
    saved = mdx.salvage(with_word(whole, whole.index(second), size))
    assert saved.binary == whole
    assert ['`Helper "b"` was read whole' in loss.message for loss in saved.losses] == [True]


@pytest.mark.parametrize("size", [0, 7, 96, 300, HUGE])
def test_a_chunk_with_a_wrong_size_ends_at_the_next(size):
    whole = file(chunk(b"HELP", helper(b"a"), helper(b"b", TRACK)), chunk(b"PIVT", b"\1" * 24))
    assert mdx.salvage(with_word(whole, whole.index(b"HELP") + 4, size)).binary == whole


def test_an_overwritten_node_is_not_shown_and_the_others_keep_their_ids():
    text, (loss,) = salvage_mdx(file(chunk(b"HELP", helper(b"a"), b"\xee" * 96, helper(b"c"))))
    assert loss.startswith("one `Helper` is lost")
    assert (names_in(text), re.findall(rb"ObjectId (\d+)", text)) == ([b"a", b"c"], [b"0", b"2"])


def test_a_record_cut_between_its_tracks_does_not_pass_for_whole():
    text, (loss,) = salvage_mdx(file(chunk(b"HELP", helper(b"a"), helper(b"b", TRACK, TRACK)))[: -len(TRACK)])
    assert (names_in(text), loss.startswith("`Helper 1` is lost")) == ([b"a"], True)


def test_a_track_that_both_sizes_leave_out_is_kept():
    """As an exporter wrote a light."""
    saved = mdx.salvage(file(chunk(b"HELP", helper(b"a")), TRACK, PIVOTS))
    assert saved.binary == file(chunk(b"HELP", helper(b"a", TRACK)), PIVOTS)


def test_a_bad_track_costs_its_node_only_the_tracks_from_there_on():
    bad = b"KGSC" + u32(HUGE, 0, 0)
    saved = mdx.salvage(file(chunk(b"HELP", helper(b"a", TRACK, bad, TRACK), helper(b"b", bad), helper(b"c"))))
    assert saved.binary == file(chunk(b"HELP", helper(b"a", TRACK), helper(b"b"), helper(b"c")))
    assert saved.text.count(b"// mdx: missing=tracks") == len(saved.losses) == 2


@pytest.mark.parametrize(("tag", "count_at", "keyword"), [(b"GEOS", 8, b"Geoset"), (b"MTLS", 16, b"Material")])
def test_a_lost_record_keeps_the_numbers_of_the_others(tag, count_at, keyword):
    whole, second = three_of(tag)
    text, (loss,) = salvage_mdx(with_word(whole, second + count_at, HUGE))
    headings = re.findall(rb"\n\t?%b \{(.*)" % keyword, text)
    assert len(headings) == len(re.findall(rb"\n\t?%b \{" % keyword, mdx_to_mdl(whole)))
    (lost,) = [index for index, heading in enumerate(headings) if b"missing=contents" in heading]
    assert lost == len(headings) // 3
    assert f"`{keyword.decode()} {lost}` is lost, and an empty one keeps its number" in loss
    assert [finding.code for finding in check(text) if finding.severity in ("error", "warning")] == ["damaged-mdx"]


def test_after_a_record_of_unknown_length_nothing_of_its_kind_is_numbered():
    bad = u32(HUGE) + b"\xee" * 101
    data = file(chunk(b"HELP", helper(b"a"), bad, helper(b"c")), PIVOTS, chunk(b"HELP", helper(b"d")))
    text, losses = salvage_mdx(data)
    assert (names_in(text), len(losses)) == ([b"a"], 2)
    assert b"PivotPoints 2" in text


def test_rows_that_may_have_moved_are_not_shown():
    data = file(chunk(b"PIVT", b"\1" * 36), chunk(b"HELP", helper(b"a")), chunk(b"GLBS", u32(9)))
    text, (loss,) = salvage_mdx(data[:30] + data[35:])
    assert "`PivotPoints` is lost" in loss
    assert (b"\nPivotPoints" in text, names_in(text)) == (False, [b"a"])


def test_a_chunk_without_its_tag_is_not_taken_for_rows_of_the_one_before():
    text, (loss,) = salvage_mdx(file(chunk(b"GLBS", u32(9)), chunk(bytes(4), u32(1, 2)), chunk(b"HELP", helper(b"a"))))
    assert "a chunk should start at byte 28" in loss
    assert (text.count(b"Duration"), names_in(text)) == (1, [b"a"])


def test_a_private_chunk_is_kept():
    private = chunk(b"MDVI", u32(7))
    assert mdl_to_mdx(salvage_mdx(file(PIVOTS, private, chunk(b"HELP", node()))[:-9]).text) == file(PIVOTS, private)


def test_a_name_cannot_put_an_item_in_the_comment():
    text, _ = salvage_mdx(file(chunk(b"CLID", helper(b"a /// mdx: trailing=ff "), u32(9))))
    assert mdl_to_mdx(text) == file()


def test_the_rest_is_checked_and_the_loss_is_said_once():
    faulty = mdl_to_mdx(TORCH.replace("GlobalSeqId 0", "GlobalSeqId 7").encode())
    text, (loss,) = salvage_mdx(faulty[:-5])
    errors = [(finding.code, finding.message) for finding in check(text) if finding.severity == "error"]
    assert [code for code, _ in errors] == ["damaged-mdx", "bad-global-seq-id"]
    assert errors[0][1] == loss
    assert "pivot-count" in {finding.code for finding in check(text.partition(b"\n")[2])}


def test_a_typing_mistake_shows_in_a_stand_in():
    whole, second = three_of(b"GEOS")
    text, _ = salvage_mdx(with_word(whole, second + 8, HUGE))
    assert "unknown-keyword" in {finding.code for finding in check(text.replace(b"=contents", b"=contents\nOops 1,"))}


def test_the_findings_that_need_the_whole_model_exist():
    assert RULES.keys() >= binary._OF_THE_WHOLE_MODEL


def test_no_cut_brings_a_finding_but_its_own():
    own = Counter(finding.code for finding in check(mdx_to_mdl(WHOLE)))
    for length in range(17, len(WHOLE), 13):
        text, losses = salvage_mdx(WHOLE[:length])
        if losses:
            assert set(Counter(finding.code for finding in check(text)) - own) == {"damaged-mdx"}, length


@pytest.mark.parametrize("seed", seeds(4))
def test_a_cut_leaves_all_before_it(seed):
    rng = random.Random(seed)
    whole = Everything(rng, rng.choice([800, 1000, 1200, 1800]), 0.5).data
    bodies = list(chunks_of(whole))
    for length in rng.sample(range(20, len(whole)), 40):
        if not whole[:length].startswith(b"MDLXVERS" + u32(4)):
            continue
        kept = list(chunks_of(mdx.salvage(whole[:length]).binary))
        assert kept[:-1] == bodies[: len(kept) - 1]
        (tag, last), (_, body) = kept[-1], bodies[len(kept) - 1]
        skipped = 4 if tag == b"BPOS" else 0
        assert body[skipped:].startswith(last[skipped:])
        assert sum(8 + len(body) for _, body in bodies[: len(kept) + 1]) + 4 >= length


@pytest.mark.parametrize("seed", seeds(4))
def test_a_wrong_word_in_a_chunk_leaves_every_other_chunk(seed):
    rng = random.Random(seed)
    whole = Everything(rng, rng.choice([800, 1000, 1200, 1800]), 0.5).data
    bodies, start = list(chunks_of(whole)), 4
    for index, (tag, body) in enumerate(bodies):
        for at in [start + 4, start + 8, *(start + 8 + rng.randrange(max(len(body) - 3, 1)) for _ in range(3))]:
            if tag != b"VERS" and len(body) >= 4:
                kept = list(chunks_of(mdx.salvage(with_word(whole, at, HUGE)).binary))
                assert kept[:index] == bodies[:index]
                assert kept[index + 1 :] == bodies[index + 1 :]
        start += 8 + len(body)


@pytest.mark.parametrize("seed", seeds(4))
def test_what_is_shown_of_any_damage_converts(seed):
    rng = random.Random(seed)
    whole = Everything(rng, rng.choice([800, 900, 1000, 1200, 1800]), 0.5).data
    for _ in range(30):
        assert_salvaged_or_refused(damaged(rng, whole))


@pytest.mark.parametrize(
    "bad", [helper(b"b", b"KGTR", u32(HUGE, 0, 0)), u32(0) + helper(b"b")[4:]], ids=["track", "size"]
)
def test_each_record_is_read_only_a_few_times(bad, monkeypatch):
    read, try_ = [], Mender._try

    def counting(*arguments):
        trial = try_(*arguments)
        read.append(trial.at - trial.start)
        return trial

    monkeypatch.setattr(Mender, "_try", counting)
    data = file(chunk(b"HELP", (bad + helper(b"a")) * 200))
    assert len(salvage_mdx(data).losses) == 200
    assert sum(read) < 4 * len(data)
