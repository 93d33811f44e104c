"""Real VS Code, as code-server, driven through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
from playwright.sync_api import expect, sync_playwright

from tests.corpus import ROOT
from tests.editors.files import PATIENCE, TOOLS, place_of, until

SCREENSHOTS = ROOT / "build" / "screenshots"
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.exclude": {".vscode": True},
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "telemetry.telemetryLevel": "off",
    "terminal.integrated.gpuAcceleration": "off",
    "window.autoDetectColorScheme": True,
    "workbench.editorLargeFileConfirmation": 1024,
    "workbench.hover.delay": 1_000_000,  # A tooltip would get in the way of clicks and screenshots.
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
expect.set_options(timeout=PATIENCE * 1000)

# VS Code looks for code actions by itself, 250 ms after each move of the cursor and each change of findings. That
# cancels a look that was asked for, and disposes of a light bulb's actions. Nothing on screen shows that one is due.
# The first such look after one that was asked for takes effect 500 ms later still.
_HOLD_OWN_LOOKS = """{
    const later = window.setTimeout;
    window.setTimeout = (job, delay, ...rest) => {
        const isOwnLook = (delay === 250 && new Error().stack.includes("_tryAutoTrigger"))
            || (delay === 500 && String(job).startsWith("()=>{this.setState("));
        return later(isOwnLook ? () => window.holdsOwnLooks || job() : job, delay, ...rest);
    };
}"""


class CodeServer:
    """A fresh installation with one of our packages, and no `mdl-ls` on its PATH."""

    def __init__(self, home, package):
        self.home, prefix = home, TOOLS / "code-server"
        # Not bin/code-server, which takes `node` from PATH.
        self.command = [
            prefix / "bin/node",
            prefix / "share/code-server/out/node/entry.js",
            "--config",
            home / "config",
        ]
        self.command += ["--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
        self.path = f"{home / 'bin'}:/usr/bin:/bin"
        self.env = {"PATH": self.path, "HOME": str(home), "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        self.env["EXTENSIONS_GALLERY"] = "{}"
        assert not shutil.which("mdl-ls", path=self.path)
        for folder in ("bin", "data/User", "data/Machine"):
            (home / folder).mkdir(parents=True)
        (home / ".bash_profile").write_text(f"PATH='{self.path}'\n")  # VS Code asks a login shell for the PATH.
        (home / "config").write_text("auth: none\n")
        (home / "data/User/settings.json").write_text(json.dumps(SETTINGS))
        self.set_machine_settings({})
        self.install(ROOT / "dist" / f"mdl-ls-{package}.vsix")

    def install(self, vsix):
        subprocess.run([*self.command, "--install-extension", vsix], env=self.env, check=True)

    def set_machine_settings(self, settings):
        (self.home / "data/Machine/settings.json").write_text(json.dumps(SETTINGS | settings))

    def servers(self):
        """The process ids of the bundled servers, of all windows."""
        found = set()
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (process / "exe").readlink().is_relative_to(self.home):
                    found.add(int(process.name))
        return found

    @contextmanager
    def running(self):
        log = self.home / "log"
        options = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"]
        with log.open("w") as output:
            command = [*self.command, *options, "--disable-workspace-trust"]
            process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output, start_new_session=True)
        try:
            self.url = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
            with sync_playwright() as playwright:
                only_local = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
                self.browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-quic", only_local]
                )
                yield self
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @contextmanager
    def window(self, folder, name):
        """A window whose last state is kept as a screenshot, for when a test fails."""
        context = self.browser.new_context(viewport={"width": 1280, "height": 720})
        context.add_init_script(_HOLD_OWN_LOOKS)
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("dialog", lambda dialog: dialog.accept())
        window = Window(page, folder, self)
        try:
            yield window
        finally:
            window.screenshot(f"last/{name}")
            page.goto("about:blank")  # Leaving the page ends its extension host, and closing it would not.
            context.close()


@contextmanager
def _paused(process):
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


class Window:
    def __init__(self, page, folder, code_server):
        self.page, self.folder, self.keyboard = page, folder, page.keyboard
        self._code_server, self._earlier_servers = code_server, code_server.servers()
        self.editor = page.locator(".editor-group-container.active .editor-instance > .monaco-editor")
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.tabs = page.locator(".tab")
        self.errors = self.editor.locator(".squiggly-error")
        self.input = page.locator(".quick-input-box input")
        self.choices = page.locator(".quick-input-list .monaco-list-row")

    def start(self, files, settings=None):
        (self.folder / ".vscode").mkdir(parents=True)
        (self.folder / ".vscode/settings.json").write_text(json.dumps(settings or {}))
        for name, data in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(data)
        self.page.goto(f"{self._code_server.url}/?folder={quote(str(self.folder))}")
        expect(self.page.locator(".explorer-item")).to_have_count(len(files))
        # Until the first, menus and the list of commands lack ours, and they do not fill in while they are open.
        # Until the second, VS Code has not set up parts of its own, and passes over formatting in silence.
        for mark in ("code/didLoadExtensions", "code/didCreateWorkbenchContributions/3"):
            self.page.wait_for_function("mark => performance.getEntriesByName(mark).length > 0", arg=mark)

    def reload(self):
        """Returns as soon as the editors are back, which is before the extensions are."""
        with self.page.expect_event("load"):
            self.run("Developer: Reload Window")

    def has_backup(self):
        """Whether unsaved text has been stored for the next start."""
        backups = [path for path in (self._code_server.home / "data/User/Backups").rglob("*") if path.is_file()]
        return any(self.folder.parents[1].name.encode() in path.read_bytes() for path in backups)

    def servers(self):
        return self._code_server.servers() - self._earlier_servers

    def server_paused(self):
        """For acting before an answer can have come."""
        [server] = self.servers()
        return _paused(server)

    def extensions_paused(self):
        [server] = self.servers()
        return _paused(psutil.Process(server).ppid())

    def has_extension(self):
        """Waits until the extension is active, for tests that cannot wait for its server."""
        self.run("MDL: View as JSON")
        expect(self.input).to_have_value(re.compile("^/"))  # It asks for a file.
        self.keyboard.press("Escape")
        expect(self.input).to_be_hidden()

    def is_served(self):
        """Waits for the document's symbols, which show that its language server has it."""
        breadcrumbs = self.page.locator(".editor-group-container.active .monaco-breadcrumbs:visible")
        expect(breadcrumbs.locator(".shows-symbol-icon, .outline-element, :text-is('…')").first).to_be_visible()

    def file(self, name):
        return self.page.locator(".explorer-item").filter(has=self.page.get_by_text(name, exact=True))

    def open(self, name, shown_as=None):
        self._catch_up()
        self.file(name).dblclick()
        self.shows(shown_as or name)
        if shown_as:  # The file's own tab closes after its view has opened, and that moves the focus.
            expect(self.tabs.filter(has=self.page.get_by_text(name, exact=True))).to_have_count(0)

    def shows(self, name):
        expect(self.tab.locator(".label-name")).to_have_text(name)
        expect(self.editor).to_have_attribute("data-uri", re.compile(re.escape(quote(name)) + "$"))
        expect(self.editor.locator(".view-line").first).to_be_visible()

    def line(self, text):
        return self.editor.locator(".view-line", has_text=text).first

    def _catch_up(self):
        """A key overtakes the page's timers. One of those moves the focus after a click, which closes any menu."""
        self.page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done)))")

    def _quick_input(self, text):
        self._catch_up()
        self.keyboard.press("F1")
        expect(self.input).to_be_focused()
        self.input.fill(text)

    def run(self, command):
        self._quick_input(f">{command}")
        self.choices.locator(".label-name", has_text=re.compile(f"^{re.escape(command)}$")).first.click()

    def choose_in_menu(self, target, item):
        """From the context menu of a file or a line."""
        self._catch_up()
        target.click(button="right")
        entry = self.page.get_by_role("menuitem", name=item).first
        entry.hover()
        expect(entry).to_be_focused()
        self.keyboard.press("Enter")  # A menu ignores clicks for its first moments, and nothing shows when they end.

    def go_to(self, text, marked):
        """Puts the cursor at the `|` in a piece of the document's text."""
        line, column = place_of(text, marked, tab_size=4)
        self._quick_input(f":{line}:{column}")
        expect(self.choices.first).to_contain_text(f"line {line}")
        self.keyboard.press("Enter")
        expect(self.input).to_be_hidden()
        self.cursor_is_on(line)

    def cursor_is_on(self, line):
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def overwrite(self, text, marked, count, new):
        """Types over this many characters."""
        self.go_to(text, marked)
        for _ in range(count):
            self.keyboard.press("Shift+ArrowRight")
        self.keyboard.type(new)
        self.is_dirty()

    def is_dirty(self):
        expect(self.tab).to_have_class(re.compile(r"\bdirty\b"))

    def save(self):
        self.keyboard.press("Control+s")
        expect(self.tab).not_to_have_class(re.compile(r"\bdirty\b"))

    def hover(self, text):
        """A hover does not fill in later, so wait for a finding's squiggle before asking for its message."""
        self.is_served()
        self.run("Show or Focus Hover")
        shown = self.page.locator(".monaco-hover:visible", has_text=text)
        expect(shown).to_be_visible()
        return shown

    def go_to_definition(self, text, marked, line):
        self.is_served()
        self.go_to(text, marked)
        self.keyboard.press("F12")
        self.cursor_is_on(line)

    def _offered_action(self, title):
        self.is_served()
        self._catch_up()
        self.page.evaluate("window.holdsOwnLooks = true")
        self.keyboard.press("Control+.")
        row = self.page.locator(".action-widget .monaco-list-row.action", has_text=title).first
        expect(row).to_be_visible()
        self.page.evaluate("window.holdsOwnLooks = false")
        return row

    def code_action(self, title):
        row = self._offered_action(title)
        for _ in range(int(row.get_attribute("data-index"))):
            if "focused" not in row.get_attribute("class"):
                self.keyboard.press("ArrowDown")
        expect(row).to_have_class(re.compile("focused"))
        self.keyboard.press("Enter")

    def point_at_code_action(self, title):
        """With the mouse. Gives the row to click."""
        row = self._offered_action(title)
        box = row.bounding_box()
        self.page.mouse.move(box["x"] + 50, box["y"] + 10, steps=5)  # The menu ignores a mouse that has not moved.
        return row

    def suggestion(self, label):
        """From the list that typing has opened."""
        row = self.page.locator(".suggest-widget.visible .monaco-list-row", has_text=label).first
        expect(row).to_be_visible()
        return row

    def notification(self, text):
        """From the list, since a pop-up may have timed out on a slow machine."""
        if not self.page.locator(".notifications-center.visible").count():
            self.page.locator('[id="status.notifications"]').click()
        found = self.page.locator(".notifications-center .notification-list-item", has_text=text).first
        expect(found).to_be_visible()
        return found

    def hide_notifications(self):
        self.run("Notifications: Clear All Notifications")

    def screenshot(self, name):
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")
