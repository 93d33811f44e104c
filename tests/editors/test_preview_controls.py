"""The model view as a user works it, and its link with the text."""

import io
import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pytest import approx

from tests.editors.drawing.models import block, bone, emitter, keys, layer, material, model, paint, square
from tests.editors.drawing.pages import BACKDROP

RED, GREEN, HIGHLIGHT = (255, 0, 0), (0, 255, 0), (255, 183, 51)
LEFT, RIGHT = (0, -60, 0), (0, 60, 0)
TWO_SQUARES = model(
    ["red.tga", "green.tga"],
    [material(layer(0, "None", "Unshaded,")), material(layer(1, "None", "Unshaded,"))],
    square(0, y=-60, reach=30),
    square(1, y=60, reach=30, bone=1),
    bone(0),
    bone(1, "Parent 0,", keys("Translation", "Linear", "2000: { 0, 0, 0 }", "2500: { 0, 0, 70 }")),
    block('Camera "Close"', "Position { 100, 60, 0 }, FieldOfView 0.5,", block("Target", "Position { 0, 60, 0 },")),
    pivots=[(0, 0, 0), (0, 0, -70)],
)


@pytest.fixture(scope="module")
def tab(drawing):
    with drawing.ours(320, 380) as view:
        yield view


@pytest.fixture
def view(tab, tmp_path):
    paint(tmp_path, red=RED, green=GREEN, holed=[(0, 0, 255, 0), (0, 0, 255, 255)])
    tab.page.reload()
    tab.use_plain_backdrop()
    tab.open(TWO_SQUARES, tmp_path / "sample.mdl")
    tab.face_on()
    return tab


def colours(view):
    return view.colour_at(y=-60), view.colour_at(y=60)


def highlighted(view):
    """The columns of the upper picture that have the colour of the highlight, on either canvas."""
    pixels = np.asarray(Image.open(io.BytesIO(view.page.screenshot())).convert("RGB"), int)[50:240]
    return np.nonzero(np.abs(pixels - HIGHLIGHT).max(axis=-1) < 12)[1]


def test_a_click_picks_what_shows_there(view):
    view.click(RIGHT)
    view.click((0, 0, 0))
    view.page.keyboard.down("Shift")
    view.click((0, -35, 25))
    view.page.keyboard.up("Shift")
    assert view.picks() == [{"kind": "geoset", "index": 1}, {"kind": "vertex", "index": 0, "vertex": 2}]

    view.press("b")
    view.click((0, 0, -70))
    assert view.picks() == [{"kind": "node", "index": 1}]

    view.replace("green.tga", "holed.tga")
    view.replace("None,\nstatic TextureID 1", "Transparent,\nstatic TextureID 1")
    view.click((0, 45, 0))
    view.click((0, 75, 0))
    assert view.picks() == [{"kind": "geoset", "index": 1}]

    x, y = view.pixel_of(LEFT)
    view.page.mouse.move(x, y)
    view.page.mouse.down()
    view.page.mouse.move(x + 10, y)
    view.page.mouse.up()
    assert view.picks() == []
    assert view.shot()["position"][1] < -10


def test_the_cursor_lights_up_a_geoset_and_a_vertex(view):
    assert not highlighted(view).size
    view.put_cursor_on("Geoset {")
    edges = [view.pixel_of((0, y, 0))[0] for y in (-90, -30)]
    assert [highlighted(view).min(), highlighted(view).max()] == approx(edges, abs=3)
    expect(view.page.get_by_role("status")).to_have_text("geoset 0")
    view.put_cursor_on(" 90, 30 }")
    assert highlighted(view).mean() == approx(view.pixel_of((0, 90, 30))[0], abs=2)


def test_the_cursor_plays_a_sequence_and_goes_to_a_key(view):
    view.put_cursor_on('"Attack"')
    view.page.wait_for_function("() => shot().sequence === 1 && shot().elapsed > 0")
    view.put_cursor_on("2500:")
    expect(view.page.get_by_label("Time")).to_have_value("2500")
    expect(view.page.get_by_role("button", name="Play")).to_be_visible()
    expect(view.page.locator(".curve .legend span")).to_have_text(["x 0", "y 0", "z 70"])
    assert view.colour_at(y=60, z=70) == GREEN

    view.page.get_by_label("Time").fill("2250")
    view.put_cursor_on("2500:")
    expect(view.page.locator(".curve .legend span")).to_have_text(["x 0", "y 0", "z 35"])


def test_an_edit_keeps_the_camera_the_time_and_what_is_hidden(view):
    view.push("Geosets")
    view.push("Isolate geoset 1")
    view.press("Escape")
    assert colours(view) == (BACKDROP, GREEN)
    view.page.get_by_label("Sequence").select_option("Attack")
    view.page.get_by_label("Time").fill("2100")
    view.drawn()
    before = view.shot()

    view.replace("Geoset {", square(0, reach=10) + "Geoset {")
    view.replace('Anim "Stand"', 'Anim "Walk" { Interval { 5000, 6000 }, }\nAnim "Stand"')
    view.replace("Sequences 2", "Sequencez 2")
    view.replace("Sequencez 2", "Sequences 3")
    assert view.shot() == before | {"sequence": 2}
    assert (*colours(view), view.colour_at()) == (BACKDROP, GREEN, RED)


def test_the_keys_move_the_camera_as_a_drag_would(view):
    def distance():
        shot = view.shot()
        return np.linalg.norm(np.subtract(shot["position"], shot["target"]))

    view.press("+")
    assert distance() == approx(340)
    view.press("-", "Shift+ArrowRight")
    assert distance() == approx(400)
    assert view.pixel_of((0, 0, 0))[0] == approx(160 + 24)
    view.press("ArrowRight", "ArrowDown")
    assert view.shot()["position"][1] < view.shot()["target"][1]
    assert view.shot()["position"][2] > 0
    view.press("f")
    columns = np.nonzero((view.pixels() != BACKDROP).any(axis=-1))[1]
    assert 0 < columns.min() < 60 < 260 < columns.max() < 319


def test_each_overlay_draws_something_and_goes_again(view):
    extent = "MinimumExtent { -9, -90, -30 }, MaximumExtent { 9, 90, 30 },"
    nodes = block('Attachment "Head Ref"', "ObjectId 2,") + block('EventObject "SNDxAAAA"', "ObjectId 3,")
    shape = block('CollisionShape "Ball"', "ObjectId 4, Sphere,", "Vertices 1 { { 0, 0, 0 }, }", "BoundsRadius 40,")
    view.replace("BlendTime 150,", extent)
    view.replace("PivotPoints", nodes + shape + "PivotPoints")
    view.press("ArrowDown", "ArrowDown")
    view.page.evaluate("view.viewport.stage.backdrop.object.visible = true")
    canvases = "[snapshot(), view.viewport.sketch.canvas.toDataURL()].join()"
    plain = view.page.evaluate(canvases)
    for key in "gwnbamecd":
        view.press(key)
        assert view.page.evaluate(canvases) != plain, key
        view.press(key)
        assert view.page.evaluate(canvases) == plain, key


def test_team_colour_a_camera_and_a_saved_picture(view):
    view.replace('Image "green.tga",', 'Image "", ReplaceableId 1,')
    view.push("Team colour")
    view.page.get_by_label("Blue", exact=True).check()
    view.push("Cameras")
    view.page.get_by_label("Close").check()
    view.put_cursor_on("TextureID 1")
    view.push("Save a picture")
    view.page.wait_for_function("() => pictures.length")
    saved = view.page.evaluate("async () => [pictures[0].name, [...await pictures[0].png.bytes()]]")
    picture = Image.open(io.BytesIO(bytes(saved[1])))
    assert (saved[0], picture.width) == ("Sample.png", 320)
    assert [colour for _, colour in picture.getcolors()] == [(0, 66, 255, 255)]


def test_what_is_not_shown_is_listed_and_names_stay_text(view):
    name = "<img src=x onerror=alert(1)>"
    view.replace("red.tga", name)
    view.replace('"Stand"', f'"{name}"')
    view.replace("PivotPoints", block('ParticleEmitterPopcorn "Smoke"', "ObjectId 2,") + "PivotPoints")
    assert np.ptp(colours(view)[0]) < 10
    view.push("Not shown")
    expect(view.page.get_by_role("group", name="Not shown")).to_contain_text('not drawn: "Smoke"')
    expect(view.page.get_by_role("option").first).to_have_text(name)
    view.push(name)
    assert view.picks() == [{"kind": "texture", "index": 0}]
    assert view.page.locator("img").count() == 0


def test_it_rests_when_paused_hidden_or_still(view):
    def is_resting():
        view.drawn()
        # A change of size is seen in one frame, and drawn in the next.
        view.page.evaluate("new Promise(requestAnimationFrame)")
        view.drawn()
        return view.page.evaluate("view.frames.pending === null")

    view.press("Space")
    expect(view.page.get_by_role("button", name="Pause")).to_be_visible()
    assert is_resting()
    view.press("]")
    assert not is_resting()
    view.page.evaluate("view.setHidden(true)")
    assert is_resting()
    view.page.evaluate("view.setHidden(false)")
    assert not is_resting()
    view.press("Space")
    assert is_resting()


@pytest.mark.parametrize("reach", [0.01, 5000])
def test_a_model_of_any_size_opens_in_frame(tab, reach):
    tab.page.reload()
    tab.use_plain_backdrop()
    tab.open(model([1], [material(layer(0))], square(0, y=3 * reach, reach=reach)))
    rows = np.nonzero((tab.pixels() != BACKDROP).any(axis=-1))[0]
    assert 0 < rows.min() < 60 < 260 < rows.max() < 318


def test_a_model_of_nodes_alone_opens_with_them_marked(tab):
    tab.page.reload()
    tab.open(model([], [], block('Light "Sun"', "ObjectId 1, Directional,")))
    tab.click((0, 0, 0))
    assert tab.picks() == [{"kind": "node", "index": 0}]


def test_it_follows_the_theme_and_fits_a_narrow_panel(drawing):
    with drawing.ours(220, 300, color_scheme="dark") as view:
        view.open(TWO_SQUARES)
        view.push("Overlays")
        assert view.page.evaluate("""[...document.querySelectorAll("button, select, input, .panel")].every(each => {
            const { left, right } = each.getBoundingClientRect();
            return left >= 0 && right <= innerWidth;
        })""")
        assert view.pixels()[0, 0].max() < 50
        view.page.evaluate("document.documentElement.style.setProperty('--vscode-editor-background', '#003060')")
        assert view.pixels()[0, 0] == approx((0, 48, 96), abs=4)


def test_a_thousand_edits_leave_nothing_behind(drawing, tmp_path):
    paint(tmp_path, red=RED, green=GREEN, other=GREEN)
    with drawing.ours(32, 96) as view:
        view.open(
            TWO_SQUARES.replace('Bone "Bone1"', emitter().replace("Id 1", "Id 2") + 'Bone "Bone1"'), tmp_path / "a"
        )
        view.press("w", "n", "b")
        view.put_cursor_on("Geoset {")
        there = [
            ("-90, -30 }", "-91, -30 }"),
            ("green.tga", "other.tga"),
            ("Rate 10", "Rate 90"),
            ("e None", "e Blend"),
        ]
        edits = [view.edited(*pair) for pair in [*there, *(reversed(pair) for pair in there)]]
        devtools = view.page.context.new_cdp_session(view.page)

        def held_after(rounds):
            script = """([json, rounds]) => {
                for (let round = 0; round < rounds; round++) for (const edit of JSON.parse(json)) {
                    edit.forEach(message => view.receive(message));
                    view.drawFrame(0);
                }
            }"""
            view.page.evaluate(script, [json.dumps(edits), rounds])
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")
            return view.page.evaluate("glObjects"), heap["usedSize"] + heap["backingStorageSize"]

        (objects_before, heap_before), (objects, heap) = held_after(40), held_after(125)
        assert objects == objects_before > 0
        # The code that the browser compiles meanwhile takes some.
        assert heap - heap_before < 700_000
