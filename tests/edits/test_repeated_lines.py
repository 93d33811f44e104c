"""A line that is given twice with one value is edited as if it were there once."""

from random import Random

import pytest

import mdl_ls
from mdl_ls import MdlError, edits, ops
from mdl_ls.edits import splice
from mdl_ls.model import Model
from mdl_ls.syntax import Statement
from tests.corpus import seeds
from tests.edits.tangled import tangled
from tests.fuzz.operations import any_operation
from tests.markup import TORCH, changed, check, reports_of


def doubled(data):
    model = Model.of(data)
    copies = [
        splice.add(model, entity, splice.text_of(entity.span(line)), line)
        for root in model.roots
        for entity in root.walk()
        for field, line in entity.members()
        if isinstance(line, Statement) and not field.repeats and field.slot is None
    ]
    return edits.apply(data, edits.resolve(model.tree, copies))


def stored(make, *arguments):
    try:
        return mdl_ls.mdl_to_mdx(make(*arguments))
    except MdlError:
        return None


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", seeds(8))
def test_any_operation_gives_the_model_that_it_gives_without_the_copies(seed):
    once, twice = tangled(seed), doubled(tangled(seed))
    assert mdl_ls.mdl_to_mdx(twice) == mdl_ls.mdl_to_mdx(once)
    for draw in range(25 * seed, 25 * seed + 25):
        usual, other = (any_operation(data, Random(draw)) for data in (once, twice))
        if not isinstance(usual, ops.Animate):  # It counts the lines.
            assert stored(mdl_ls.apply, twice, other) == stored(mdl_ls.apply, once, usual), usual


def test_a_changed_flag_takes_its_copy_along():
    text = changed(TORCH, "\t\tLinear,\n", "\t\tLinear,\n\t\tLinear, // again\n").encode()
    assert b"\t\tHermite,\n\t\t // again\n" in mdl_ls.apply(text, ops.SetInterpolation("GeosetAnim 0/Alpha", "Hermite"))


def test_a_fix_leaves_no_copy_with_the_old_value():
    data = changed(TORCH, "\tNumBones 2,\n", "\tNumBones 7,\n\tNumBones 7,\n").encode()
    model, reports = reports_of(data)
    fix = next(fix for report in reports if report.rule.code != "duplicate-property" for fix in report.fixes)
    assert edits.apply(data, fix.changes(model)) == TORCH.encode()


def test_equal_lines_need_no_choice():
    text = changed(TORCH, "\tRows 1,\n", "\tRows 1,\n\t«Rows» 01,\n")
    [report] = check(text, "duplicate-property", fixed=TORCH)
    assert report.only_fix


def test_a_second_line_with_another_value_is_left_to_the_user():
    text = TORCH.replace("\tBoundsRadius", "\tBoundsRadius 1,\n\tBoundsRadius 7,\n//", 1)
    result = mdl_ls.apply(text.encode(), ops.ComputeExtents())
    assert b"\tBoundsRadius 1,\n" not in result
    assert b"\tBoundsRadius 7,\n" in result
