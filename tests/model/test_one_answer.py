"""Questions that several parts of the tool ask, and on which they must agree."""

import pytest

from mdl_ls import check, format_mdl
from mdl_ls.model import Model
from mdl_ls.model.views.skin import bindings, bound_vertices
from tests import generated
from tests.markup import TORCH, changed
from tests.snapshots import after_action


def codes(text):
    return {finding.code for finding in check(text.encode())}


@pytest.mark.parametrize(
    ("line", "is_hd"),
    [
        ("ShaderTypeId 7,", False),
        ('Shader "My_HD_Thing",', False),
        ("ShaderTypeId 24,", True),
        ('Shader "shader_hd_defaultunit",', True),
    ],
)
def test_every_rule_agrees_on_which_materials_are_hd(line, is_hd):
    layers = f"Layer {{ {line} static TextureID 1, }} Layer {{ static TextureID 0, }}"
    covered = changed(TORCH, "800", "1100", "Material {", f"Material {{ {layers}")
    large = changed(generated.model(geosets=1, vertices=7500).decode(), "800", "1100", "Layer {", f"Layer {{ {line}")
    assert ("team-color-covered" in codes(covered)) is not is_hd
    assert ("too-many-vertices" in codes(large)) is not is_hd


def test_a_group_without_matrices_takes_a_number():
    text = changed(TORCH, "Groups 1 1 {\n\t\tMatrices { 0 },", "Groups 2 1 { Group { } Group { Matrices { 0 }, }")
    text = changed(text, "0,\n\t\t0,\n\t\t0,\n\t\t0,\n", "1, 1, 1, 0,")
    model = Model.of(text.encode())
    assert (model[bindings][0].used, model[bound_vertices][0]) == ({0}, 3)
    assert codes(text) == {"empty-matrix-group"}


def test_edits_and_the_formatter_write_the_commonest_line_end():
    mixed = TORCH.replace("\n", "\r\n").replace("\r\n", "\n", 1)
    assert after_action(changed(mixed, "Textures", "$0Textures"), "Add a texture").replace("\r\n", "").count("\n") == 1
    assert format_mdl(mixed.encode()) == TORCH.replace("\n", "\r\n").encode()


def test_new_tangents_keep_every_digit_that_a_float_holds():
    text = changed(TORCH, "Alpha 3", "$0Alpha 3", "3000: 1,", "3000: -1234.5678,")
    assert "OutTan 1234.5677," in after_action(text, "Hermite")
