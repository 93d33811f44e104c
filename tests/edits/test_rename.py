import pytest

from mdl_ls import MdlError
from mdl_ls.model import spaces
from mdl_ls.ops.rename import rename
from mdl_ls.schema import Space
from tests.markup import edited


def renamed(text, name, space=Space.NODE):
    return edited(text, lambda model: rename(model, spaces.members(model, space)[0].owner, name.encode()))


def test_comments_that_name_a_node_follow():
    text = 'Bone "N" { }\nBone "b" { Parent 0, // "N"\n} // Arms\nPivotPoints { { 0, 0, 0 }, // N\n}'
    assert renamed(text.replace("N", "Arm"), "Рука") == text.replace("N", "Рука")


def test_of_a_name_used_twice_only_comments_on_references_follow():
    text = 'Bone "%s" { }\nBone "a" { Parent 0, // "%s"\n}\nBone "c" { Parent 1, // "a"\n} // "a"'
    assert renamed(text % ("a", "a"), "x") == text % ("x", "x")


@pytest.mark.parametrize(
    ("new", "other", "in_guide"),
    [("Decay", "Stand", "Decay"), ("Death 2", "Stand", "death"), ("X", "Death 2", "death")],
)
def test_a_guide_follows_unless_its_entry_still_means_a_sequence(new, other, in_guide):
    text = (
        'Sequences { Anim "%s" { } Anim "%s" { } } Geoset { Anim { // %s\n} }'
        'ParticleEmitterPopcorn "p" { AnimVisibilityGuide "Always=on,\n %s=off", }'
    )
    assert renamed(text % ("Death", other, "Death", "death"), new, Space.SEQUENCE) == text % (new, other, new, in_guide)


@pytest.mark.parametrize(("name", "reason"), [(" ", "empty"), ('a"', "hold"), ("a\nb", "hold"), ("я" * 40, "80 bytes")])
def test_a_name_that_the_format_cannot_hold_is_refused(name, reason):
    with pytest.raises(MdlError, match=reason):
        renamed('Bone "a" { }', name)
