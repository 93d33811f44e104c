"""The preview's model view, and mdx-m3-viewer, each in a page of headless Chromium with software WebGL."""

import io
import json
import os
import shutil
import subprocess
from base64 import b64decode, b64encode
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

import mdl_ls.ops
from mdl_ls.model import Model, spaces
from mdl_ls.preview import Preview
from mdl_ls.syntax import parse
from tests.chromium import chromium
from tests.corpus import ROOT
from tests.editors.files import NODE
from tests.markup import encoded

HERE = Path(__file__).parent
PACKAGE = ROOT / "editors" / "preview"
PEER = ROOT / "tests" / "benchmarks" / "node_modules" / "mdx-m3-viewer" / "dist" / "umd" / "viewer.min.js"
BACKDROP = (40, 44, 52)
BLACK = {"width": 1, "height": 1, "pixels": b64encode(bytes([0, 0, 0, 255])).decode()}


def pixels_of(address):
    return np.asarray(Image.open(io.BytesIO(b64decode(address.partition(",")[2]))).convert("RGB"), int)


def readable_by_peer(text):
    """As an MDX of version 1000 at most."""
    if Model.of(text)[spaces.format_version] > 1000:
        text = mdl_ls.apply(text, mdl_ls.ops.SetVersion(1000, allow_loss=True))
    return mdl_ls.mdl_to_mdx(text)


class Browser:
    def __init__(self, browser, folder):
        self._browser, self._folder = browser, folder

    @contextmanager
    def ours(self, width=240, height=240, **options):
        """It asks for reduced motion, so nothing plays until it is told to. No error may come while it is open."""
        options = {"viewport": {"width": width, "height": height}, "reduced_motion": "reduce", **options}
        with self._browser.new_context(**options) as context:
            view = View(context.new_page(), self._folder)
            yield view
            assert view.errors == []

    @contextmanager
    def peer(self):
        with self._browser.new_context() as context:
            yield Peer(context.new_page())


@contextmanager
def started(folder):
    """The page is the product's own, with its content security policy."""
    esbuild = [NODE, PACKAGE / "node_modules" / "esbuild" / "bin" / "esbuild"]
    bundling = [f"preview={HERE / 'ours.js'}", "--bundle", "--target=es2022", f"--outdir={folder}", "--log-level=error"]
    subprocess.run([*esbuild, *bundling], check=True, env=os.environ | {"NODE_PATH": str(PACKAGE / "node_modules")})
    shutil.copy(PACKAGE / "src" / "index.html", folder)
    with chromium() as browser:
        yield Browser(browser, folder)


class View:
    def __init__(self, page, folder):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._on_console)
        page.goto((folder / "index.html").as_uri())

    def _on_console(self, message):
        # WebGL reports misuse as a warning, and also that reading pixels back is slow.
        if message.type in ("error", "warning") and "GPU stall" not in message.text:
            self.errors.append(message.text)

    def send(self, *messages):
        self.page.evaluate("json => receive(json)", json.dumps([message for message in messages if message]))

    def open(self, text, path=None, alter=lambda message: message):
        self.preview, self.data = Preview(path), encoded(text)
        self.model = Model(parse(self.data))
        self.messages = [self.preview.update(self.model), *map(alter, iter(self.preview.next_texture, None))]
        self.send(*self.messages)

    def edited(self, old, new):
        """The messages for an edit, which are not yet sent."""
        start = self.data.index(old.encode())
        end, text = start + len(old.encode()), new.encode()
        self.data = self.data[:start] + text + self.data[end:]
        self.model = Model(self.model.tree.edit(start, end, text), self.model)
        return [self.preview.update(self.model), *iter(self.preview.next_texture, None)]

    def replace(self, old, new):
        self.send(*self.edited(old, new))

    def put_cursor_on(self, text):
        self.send(self.preview.focus(self.data.index(text.encode()) + 1))

    def drawn(self):
        self.page.evaluate("view.drawn()")

    def switch_off(self, *names):
        self.page.evaluate("names => names.forEach(name => view.settings.on.delete(name))", names)

    def use_plain_backdrop(self):
        self.page.evaluate("colour => usePlainBackdrop(colour)", f"rgb({','.join(map(str, BACKDROP))})")

    def go_to(self, sequence, elapsed):
        script = "([sequence, elapsed]) => { view.player.choose(sequence); view.player.playhead.elapsed = elapsed }"
        self.page.evaluate(script, [sequence, elapsed])

    def go_to_stand(self):
        """Some way into that sequence, or else into the first, and framed."""
        if sequences := self.messages[0]["sequences"]:
            stand = next((n for n, each in enumerate(sequences) if each["name"].lower().startswith("stand")), 0)
            self.go_to(stand, min((sequences[stand]["end"] - sequences[stand]["start"]) * 2 // 5, 2000))
        self.frame()

    def frame(self):
        """As when a model is first opened."""
        self.page.evaluate("frameAfresh()")

    def face_on(self):
        self.page.evaluate("placeCamera([400, 0, 0], [0, 0, 0])")
        self.drawn()

    def pixel_of(self, point):
        return self.page.evaluate("point => pixelOf(point)", list(point))

    def colour_at(self, y=0, z=0):
        pixels = self.pixels()
        column, row = map(int, self.pixel_of((0, y, z)))
        return tuple(pixels[row, column].tolist())

    def quads(self):
        """The corners of all the particles and ribbons that show."""
        return np.reshape(self.page.evaluate("quadCorners()"), (-1, 4, 3))

    def click(self, point):
        self.page.mouse.click(*self.pixel_of(point))

    def picks(self):
        """Since the last call."""
        return self.page.evaluate("picks.splice(0)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.drawn()

    def push(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.drawn()

    def pixels(self):
        return pixels_of(self.page.evaluate("snapshot()"))

    def shot(self):
        """The moment and the camera."""
        return self.page.evaluate("shot()")

    def team_pictures(self):
        return self.page.evaluate("teamPictures()")


class Peer:
    def __init__(self, page):
        self.page = page
        page.add_script_tag(path=PEER)
        page.add_script_tag(path=HERE / "peer.js")

    def pixels(self, view, size, *, meshes_only):
        """What it makes of the model that the view shows, at the same moment and from the same camera."""
        update, *pictures = view.messages
        by_file = {message["file"]: message["picture"] or BLACK for message in pictures}
        data = b64encode(readable_by_peer(view.data)).decode()
        paths = self.page.evaluate("mdx => texturePaths(mdx)", data)
        textures = {path: by_file.get(own["file"]) for path, own in zip(paths, update["textures"], strict=True)}
        job = {"mdx": data, "textures": textures | view.team_pictures(), "shot": view.shot(), "size": size}
        job |= {"backdrop": BACKDROP, "meshesOnly": meshes_only}
        return pixels_of(self.page.evaluate("json => draw(JSON.parse(json))", json.dumps(job)))
