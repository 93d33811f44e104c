"""`python -m tests.editors.drawing SHEET.png MODEL...` shows each model in the preview, left of mdx-m3-viewer."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from tests.editors.drawing.pages import started
from tests.preview.messages import text_in

SIDE, BAR, COLUMNS = 330, 62, 3

target, *paths = map(Path, sys.argv[1:])
sheet = Image.new("RGB", (2 * SIDE * COLUMNS, SIDE * -(-len(paths) // COLUMNS)))
with (
    TemporaryDirectory() as folder,
    started(Path(folder)) as browser,
    browser.ours(SIDE, SIDE + BAR, color_scheme="dark") as view,
    browser.peer() as peer,
):
    for index, path in enumerate(paths):
        view.open(text_in(path), path.resolve())
        view.go_to_stand()
        ours = view.pixels()
        pair = Image.fromarray(np.hstack([ours, peer.pixels(view, ours.shape[1::-1], meshes_only=False)]).astype("u1"))
        ImageDraw.Draw(pair).text((4, 2), path.stem)
        sheet.paste(pair, (index % COLUMNS * 2 * SIDE, index // COLUMNS * SIDE))
sheet.save(target)
