"""An update holds what an edit changed, and nothing else."""

import gc
import sys

import pytest

from mdl_ls.model import Model
from mdl_ls.preview import Preview
from mdl_ls.preview.scenes import SceneBuilder
from tests.preview.page import EVERYTHING, Page


def sent(update):
    """For each list, the old index of each part, or `new`."""
    lists = {name: parts for name, parts in (update or {}).items() if isinstance(parts, list)}
    return {name: [part if isinstance(part, int) else "new" for part in parts] for name, parts in lists.items()}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{ 10, 11, 12 }", "{ 10, 11, 13 }", {"meshes": ["new", 1]}),
        ("MaterialID 0", "MaterialID 1", {"geosets": ["new", 1]}),
        ("static Alpha 0.5", "static Alpha 1", {"geosets": [0, "new"]}),
        ("FilterMode Blend", "FilterMode Additive", {"materials": ["new", 1, 2]}),
        ("Spark.tga", "Flame.tga", {"textures": [0, 1, "new", 3]}),
        ("{ 0, 0, 3 },", "{ 0, 1, 3 },", {"nodes": [0, 1, "new", 3, 4, 5, 6, 7]}),
        ('"Stand"', '"Walk"', {"sequences": ["new", 1]}),
        ("{ 100, 500 }", "{ 100, 600 }", {"sequences": ["new", 1]}),
        ("{ 100, 500 }", "{ 100, 700 }", {"sequences": ["new", 1], "nodes": ["new", 1, 2, 3, 4, 5, 6, 7]}),
        ('Bone "Root"', 'Helper "New" { ObjectId 8, }\nBone "Root"', {"nodes": ["new", 0, 1, 2, 3, 4, 5, 6, 7]}),
        ("Geoset {", "Geoset { }\nGeoset {", {"meshes": ["new", 0, 1], "geosets": ["new", "new", "new"]}),
    ],
)
def test_only_changed_parts_are_sent(old, new, expected):
    assert sent(Page(EVERYTHING).replace(old, new)) == expected


def test_an_edit_that_changes_no_picture_sends_nothing():
    assert Page(EVERYTHING).replace("Vertices 4 {", "Vertices 4 { // the body") is None


def test_the_other_parts_are_not_even_made_again():
    page, builder = Page(EVERYTHING), SceneBuilder()
    before = builder.build(page.model)
    page.replace("Geoset {", "Geoset{ }\nGeoset {")
    page.replace('Bone "Root"', 'Helper "New" { ObjectId 8, }\nBone "Root"')
    page.model = Model(page.model.tree, Model(page.model.tree, page.model))  # Versions that nobody looks at.
    after = builder.build(page.model)
    for name in ("sequences", "textures", "materials", "texture_anims", "meshes", "nodes", "cameras"):
        assert set(map(id, getattr(before, name))) <= set(map(id, getattr(after, name))), name


def test_a_model_that_was_read_afresh_sends_only_what_differs():
    preview = Preview()
    preview.update(Model.of(EVERYTHING.encode()))
    assert sent(preview.update(Model.of(EVERYTHING.replace("Portrait", "Face").encode()))) == {"cameras": ["new"]}


def test_a_thousand_edits_leave_memory_flat():
    page = Page(EVERYTHING)
    places = ("{ 100, 500", "{ 10, 11, 12", "Duration 300", '"Spark', "{ 0, 0, 3", "ObjectId 6", "400: { 6")

    def held_after(numbers):
        for number in numbers:
            at = page.data.index(place := places[number % len(places)].encode()) + len(place)
            page.edit(at, at, digits := b"%d" % number)
            page.focus(at)
            page.edit(at, at + len(digits), b"")
        gc.collect()
        return sys.getallocatedblocks()

    early, late = held_after(range(70)), held_after(range(70, 574))
    assert late - early < 2000  # Free lists fill up with some hundreds. One part kept for each edit is many times this.
