"""The preview of 30,000 placements, from the server to the built page in headless Chromium with software WebGL."""

import json
import random
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import doo_support
from tests.benchmarks.stdio_client import Session
from tests.chromium import chromium

RECORDS = 30_000
URI = Path("war3map.doo").absolute().as_uri()

# The page's own work for a frame, and the wait for its pixels, which a graphics card would not have.
_TIME_FRAMES = """{
    const later = window.requestAnimationFrame;
    window.frameSeconds = [];
    window.requestAnimationFrame = (draw) => later((now) => {
        const gl = document.querySelector("canvas")?.getContext("webgl2"), start = performance.now();
        draw(now);
        const drawn = performance.now();
        gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        frameSeconds.push([(drawn - start) / 1000, (performance.now() - start) / 1000]);
    });
}"""
_SUMMARY_IS = """count => new Promise((done) => {
    const look = () => document.querySelector("footer")?.textContent === count ? done() : setTimeout(look);
    look();
})"""


def _texts():
    """Without and with one more record, in the middle."""
    rng = random.Random(1)
    records = [
        {"type": f"D{int(rng.paretovariate(0.5)) % 300:03}", "position": [rng.uniform(-16e3, 16e3) for _ in "xyz"]}
        for _ in range(RECORDS + 1)
    ]
    lines = doo_support.to_json(doo_support.from_json(json.dumps({"doodads": records}))).splitlines(keepends=True)
    return {RECORDS + 1: "".join(lines), RECORDS: "".join(lines[: RECORDS // 2] + lines[RECORDS // 2 + 1 :])}


def _execute(session, name, **argument):
    return session.request("workspace/executeCommand", command=name, arguments=[{"uri": URI, **argument}])


def _until_shown(page, count, act):
    start = perf_counter()
    act()
    page.evaluate(_SUMMARY_IS, f"{count:,} records")
    return perf_counter() - start


def _frame_rows(page):
    page.mouse.move(300, 300)
    page.evaluate("frameSeconds.length = 0")
    for turn in (-100, -100, -100, 100, 100, 100) * 3:
        page.mouse.down()
        page.mouse.move(300 + turn, 300, steps=4)
        page.mouse.up()
        page.mouse.wheel(0, turn)
    own, whole = zip(*page.evaluate("frameSeconds"), strict=True)
    yield "a frame of panning and zooming: the page's own work", median(own), None, "16 ms"
    yield "the same, with drawing in software", median(whole), None, ""


def run():
    texts = _texts()
    with chromium() as browser, Session(b"") as session:
        page = browser.new_page(viewport={"width": 900, "height": 640})
        page.add_init_script(_TIME_FRAMES)
        address = _execute(session, "mdl.openPreview", text=texts[RECORDS], browser=True)[1]["address"]
        yield f"opening {RECORDS:,} records", _until_shown(page, RECORDS, lambda: page.goto(address)), None, ""
        yield from _frame_rows(page)

        checks, with_preview, to_dots = [], [], []
        for count, text in list(texts.items()) * 5:
            checks.append(_execute(session, "mdl.checkDooJson", text=text)[0])
            update = partial(_execute, session, "mdl.updatePreview", text=text)
            to_dots.append(_until_shown(page, count, update))
        for _, text in list(texts.items()) * 5:  # An editor sends the preview its text once that is checked.
            with_preview.append(_execute(session, "mdl.checkDooJson", text=text)[0])
            _execute(session, "mdl.updatePreview", text=text)
        yield "from a checked edit to its dots", median(to_dots), None, ""
        title = "diagnostics while the preview is still at the last edit, against ours while it rests"
        yield title, median(with_preview), median(checks), "0.67x"
