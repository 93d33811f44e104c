"""Headless Chromium for the preview's page. It draws WebGL in software, and reaches nothing but 127.0.0.1."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS) as browser,
    ):
        yield browser
