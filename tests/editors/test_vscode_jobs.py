"""Each job on real models in VS Code, with the mouse, gives the file that the command line gives."""

import pytest

from tests.corpus import needs_corpus
from tests.editors.files import until_holds
from tests.editors.jobs import JOBS
from tests.editors.test_vscode_edit import asked, pick, row, tick, type_in

PACKAGE = "linux-x64"


@needs_corpus
@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.operation)
def test_as_on_the_command_line(window, job):
    window.start(job.files)
    expected = job.on_command_line(window.folder)
    window.open(job.model, f"{job.model}.mdl" if job.model.endswith(".mdx") else None)
    window.is_served()
    window.choose_in_menu(window.line("FormatVersion"), "Edit Model…")
    pick(window, "Edit model", job.operation)
    for question, answer in job.questions(window.folder):
        if question.kind == "text":
            type_in(window, question.title, answer)
        elif question.kind == "file":
            asked(window, question.title)
            row(window, answer).click()
        elif question.kind == "one":
            pick(window, question.title, question.choices[answer[0]].label)
        else:
            tick(window, question.title, *(question.choices[position].label for position in answer))
    window.is_dirty()
    window.line("FormatVersion").click()
    window.save()
    until_holds(window.folder / job.model, expected)
