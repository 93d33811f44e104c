"""Dead keys are faded where the user looks, and one action deletes them all."""

import re

from mdl_ls import check, edits
from tests.lsp import URI
from tests.markup import changed
from tests.server.in_process import Editor
from tests.snapshots import actions, after_action
from tests.wasteful import WASTEFUL, in_stretches, with_tracks

FADES = {"textDocument": {"publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}}
ALL = "Fix all of this kind"


def faded_times(text, diagnostics):
    lines = text.splitlines()
    ranges = [found["range"] for found in diagnostics if found.get("tags") == [1]]
    faded = [line for each in ranges for line in lines[each["start"]["line"] : each["end"]["line"] + 1]]
    return sorted(int(line.partition(":")[0]) for line in faded)


def scroll(editor, *lines):
    arguments = [{"uri": URI, "lines": lines}]
    return editor.request("workspace/executeCommand", command="mdl.setVisibleLines", arguments=arguments)


async def test_each_dead_key_is_faded_once():
    diagnostics = await Editor(FADES).open(WASTEFUL)
    assert faded_times(WASTEFUL, diagnostics) == [200, 300, 1200, 1300, 1400, 1500, 1600, 1700, 3100]


async def test_what_is_kept_from_the_last_keystroke_moves_with_its_text():
    editor, text = Editor(FADES), changed(WASTEFUL, "Sequences ", "Sequences 9")
    await editor.open(text)
    for version, (before, typed) in enumerate(
        [("Model ", "\n\n"), ("1300:", " "), ("Bitmap {", "\n"), ("1400:", "\n")], 2
    ):
        lines = text[: text.index(before)].split("\n")
        at = {"line": len(lines) - 1, "character": len(lines[-1])}
        change = {"range": {"start": at, "end": at}, "text": typed}
        params = {"textDocument": {"uri": URI, "version": version}, "contentChanges": [change]}
        editor.send(method="textDocument/didChange", params=params)
        text = text.replace(before, typed + before, 1)
        assert await editor.diagnostics() == await Editor(FADES).open(text)


async def test_of_very_many_those_on_screen_are_faded():
    editor, text = Editor(FADES), in_stretches(5000)
    assert len(await editor.open(text)) <= 200
    await scroll(editor, [10_000, 10_050], [10_020, 10_070], [15_000, 15_020])
    diagnostics = await editor.diagnostics()
    lines = text.splitlines()
    visible = [int(line.partition(":")[0]) for line in lines[10_000:10_071] + lines[15_000:15_021]]
    faded = faded_times(text, diagnostics)
    assert [time for time in faded if time in visible] == [time for time in visible if time % 10 in (1, 2)]
    assert len(diagnostics) < 100

    await scroll(editor, [10_005, 10_055])
    await editor.ask("foldingRange")
    assert not editor.received


def test_any_dead_key_offers_the_fixes_and_a_live_one_does_not():
    titles = [action.title for action in actions(changed(WASTEFUL, "3100: { 0,", "3100: { $00,"), "quickfix")]
    assert titles[:2] == ["Delete 2 unplayed keys", f"{ALL}: 3 `key-outside-sequence` findings"]
    assert not actions(changed(WASTEFUL, "2000: { 0,", "2000: { $00,"), "quickfix")


def test_all_of_a_kind_and_no_other():
    fixed = after_action(changed(WASTEFUL, "1600", "$01600"), ALL)
    assert [finding.code for finding in check(fixed.encode())] == ["redundant-key"]
    assert re.findall(r"(\d+):", fixed) == ["100", "200", "300", "1100", "2000", "100"]


def test_the_title_says_what_is_left_to_choose():
    def track(name, second):
        return f"\t{name} 2 {{\n\t\tLinear,\n\t\t100: {{ 1, 1, 1 }},\n\t\t100: {{ 1, 1, {second} }},\n\t}}\n"

    text = with_tracks(track("Translation", "$01") + track("Scaling", 5))
    assert not [action for action in actions(text) if ALL in action.title]
    text = changed(text, "\tAttachmentID 0,\n", "\tAttachmentID 0,\n" + track("Scaling", 1))
    [action] = [action for action in actions(text) if ALL in action.title]
    assert action.title == f"{ALL}: 2 `duplicate-key` findings, leaving 1 with a choice of fixes"
    assert edits.apply(text.replace("$0", "").encode(), action.changes()).count(b"100:") == 4


async def test_those_far_from_the_screen_are_not_sent():
    editor = Editor(FADES)
    await editor.open(text := WASTEFUL + "\n" * 200)
    await scroll(editor, [text.count("\n") - 10, text.count("\n")])
    assert await editor.diagnostics() == []


def test_outside_an_editor_the_one_finding_is_on_the_first_key_that_is_not_ignored():
    def key_of(text):
        [finding] = [finding for finding in check(text.encode()) if finding.code == "key-outside-sequence"]
        return text.splitlines()[finding.line - 1][finding.column - 1 : finding.endColumn - 1]

    assert key_of(WASTEFUL) == "1200"
    assert key_of(re.sub(r"(1200:.*)", r"\1 // mdl-ls: ignore[key-outside-sequence]", WASTEFUL)) != "1200"
