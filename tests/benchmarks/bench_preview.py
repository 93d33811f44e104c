"""The preview from end to end: a keystroke over stdio, the server, HTTP, and the built page in headless Chromium.

No texture is found on either side, and the page is paused, so it draws one frame for each edit. Figures are medians:
ours over places spread through the file, and the peer's over warm loads. WebGL runs in software, where the pixels take
far longer than all the rest. So a frame is timed twice: until it is handed to WebGL, and until its pixels are there.
"""

import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.bench_server import KEYSTROKES, places
from tests.benchmarks.measure import PASSES, megabytes, real_models, shape
from tests.benchmarks.stdio_client import Session
from tests.chromium import chromium

FRAMES = Path(__file__).with_name("preview_frames.js")
PEER = Path(__file__).with_name("node_modules") / "mdx-m3-viewer" / "dist" / "umd" / "viewer.min.js"
SIZE = {"width": 640, "height": 640}
EDITS = {
    "a geoset": rb"\bVertices \d+ \{\s+\{ -?\d",
    "a key": rb"Rotation \d+ \{\s+\w+,\s+\d+: \{ -?\d\.",
    "a material": rb"static TextureID ",
    "a sequence's end": rb"Interval \{ \d+, \d",
}
BETWEEN_KEYS = 0.05
"""Seconds, as when a key is held down. The preview is then at work on one keystroke while the next is checked."""


class Watched:
    """A session with its preview open."""

    def __init__(self, session, page):
        self.session, self.page = session, page
        page.goto(self._command("mdl.openPreview", browser=True)["address"])
        page.evaluate("nextFrame")
        page.wait_for_timeout(1000)  # For the messages that say that textures are missing.

    def _command(self, name, **argument):
        arguments = [{**self.session.document, **argument}]
        return self.session.request("workspace/executeCommand", command=name, arguments=arguments)[1]

    def _seconds_to_frame(self, act, *arguments, **named):
        self.page.evaluate("expectFrame()")
        start = time.time()
        act(*arguments, **named)
        return [end - start for end in self.page.evaluate("nextFrame")]

    def move_cursor(self, offset):
        self._seconds_to_frame(self._command, "mdl.updatePreview", position=self.session.position(offset))
        if (pause := self.page.get_by_role("button", name="Pause")).count():  # A cursor on a sequence plays it.
            pause.click()
            self.page.wait_for_timeout(1000)

    def type_and_undo(self, offset, digit="1"):
        return [self._seconds_to_frame(self.session.replace, offset, *change) for change in ((0, digit), (1, ""))]

    def page_megabytes(self):
        tools = self.page.context.new_cdp_session(self.page)
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")
        return (heap["usedSize"] + heap["backingStorageSize"]) / 1e6


@contextmanager
def _page(browser):
    with browser.new_context(viewport=SIZE, reduced_motion="reduce") as context:
        context.add_init_script(path=FRAMES)
        yield context.new_page()


def _medians(frames):
    return list(map(median, zip(*frames, strict=True)))


def _peer_seconds(browser, path):
    with _page(browser) as page:
        page.goto("about:blank")
        page.add_script_tag(path=PEER)
        return _medians(page.evaluate("text => peerSeconds(text, 12)", path.read_text())[3:])


def _frame_rows(watched, size, peer):
    for name, pattern in EDITS.items():
        times = []
        for offset in places(watched.session.data, pattern, 4):
            watched.move_cursor(offset)
            times += [seconds for _ in range(PASSES) for seconds in watched.type_and_undo(offset)]
        if times:
            for end, ours, theirs in zip(
                ("handed to WebGL", "with software pixels"), _medians(times), peer, strict=True
            ):
                yield f"edit to {name}, {size}: the frame {end}", ours, theirs, "2x"


def _typing(session):
    pattern, digit = KEYSTROKES["in a number"]
    for offset in places(session.data, pattern):
        for change in ((0, digit), (1, "")):
            yield session.replace(offset, *change)
            time.sleep(BETWEEN_KEYS)


def _keystroke_row(watched, size):
    with_it, without = [], []
    with Session(watched.session.data) as plain:
        for _ in range(PASSES):
            without += _typing(plain)
            with_it += _typing(watched.session)
    title = f"a keystroke's diagnostics with the preview open, {size}, against ours without"
    return title, median(with_it), median(without), "0.67x"


def _memory_rows(watched):
    offsets = [offset for pattern in EDITS.values() for offset in places(watched.session.data, pattern)]

    def megabytes_after(edits):
        for index in range(edits // 2):
            watched.type_and_undo(offsets[index % len(offsets)], str(index % 9 + 1))
        return watched.session.megabytes("VmRSS"), watched.page_megabytes()

    for name, before, after in zip(("server", "page"), megabytes_after(100), megabytes_after(1000), strict=True):
        yield f"{name}, 1,000 edits that are each drawn: memory {before:.1f} MB to {after:.1f} MB", None, None, "flat"


def run():
    paths = real_models(2.5e6) or [shape("generated 5 MB")]
    with chromium() as browser:
        for path in paths:
            peer = _peer_seconds(browser, path)
            with Session(path.read_bytes()) as session, _page(browser) as page:
                watched = Watched(session, page)
                yield from _frame_rows(watched, megabytes(path), peer)
                if path is paths[0]:
                    if sys.platform == "linux":
                        yield from _memory_rows(watched)
                    yield _keystroke_row(watched, megabytes(path))
