"""The jobs that modders come for, on real models: what an editor will ask, and what the command line makes of them."""

import subprocess
import sys
from typing import NamedTuple

from mdl_ls.model import Model
from mdl_ls.server.questions import OPERATION, Interview
from tests.corpus import CORPUS
from tests.edits.combining import text_of

_FILES = {
    "peon.mdl": "mdl/Bergi-bear+OrcWinter__peon1.mdl",
    "swordman.mdl": "mdl/Retera+ReterasModelStudio__swordman.mdl",
    "bow.mdx": "mdx/Bergi-bear+roguelike__WeaponBow.mdx",
    "golem.mdx": "mdx/pqhuy98+Warcraft3__HarvestGolem.mdx",
}


class Job(NamedTuple):
    model: str
    operation: str
    arguments: dict

    @property
    def files(self):
        names = filter(None, [self.model, self.arguments.get("source")])
        return {name: (CORPUS / _FILES[name]).read_bytes() for name in names}

    def on_command_line(self, folder):
        """The file after the job. The folder must have the `files`."""
        output = folder.parent / f"expected-{self.model}"
        options = [
            f"--{name.replace('_', '-')}" + ("" if value == "Yes" else f"={value}")
            for name, value in self.arguments.items()
        ]
        command = [sys.executable, "-m", "mdl_ls", "edit", self.operation, self.model, *options, "--output", output]
        subprocess.run(command, cwd=folder, check=True)
        assert output.read_bytes() != self.files[self.model]
        return output.read_bytes()

    def questions(self, folder):
        """Each with its answer: a text, or the positions of the choices to take. The others keep what they offer."""
        answers = {OPERATION: self.operation}
        interview = Interview(Model.of(text_of(self.files[self.model])), folder, answers, {})
        while question := interview.next_question():
            wanted = self.arguments.get(question.name)
            if question.kind in ("text", "file"):
                answer = answers[question.name] = wanted or question.value
            else:
                answer = [
                    position
                    for position, choice in enumerate(question.choices)
                    if choice.label == wanted or (question.name == "oneOf" and choice.value in self.arguments)
                ]
                assert answer or wanted is None, question
                if question.kind == "one":
                    answer = answer or [0]
                values = [question.choices[position].value for position in answer]
                answers[question.name] = values[0] if question.kind == "one" else values
            yield question, answer


JOBS = [
    Job("peon.mdl", "optimize", {"tolerance": "0.1"}),
    Job("bow.mdx", "scale", {"factor": "1.5"}),
    Job("peon.mdl", "rotate", {"axis": "z", "degrees": "-90"}),
    Job("bow.mdx", "move", {"by": "0,0,50"}),
    Job("swordman.mdl", "mirror", {"axis": "y"}),
    Job("peon.mdl", "import-part", {"source": "bow.mdx", "node": "trunk", "parent": "Hand Right Ref"}),
    Job("swordman.mdl", "copy-sequence", {"sequence": "Death", "name": "Birth", "reverse": "Yes"}),
    Job("peon.mdl", "import-sequence", {"source": "swordman.mdl", "sequence": "Stand Victory"}),
    Job("bow.mdx", "repath", {"old": "Textures", "new": "war3mapImported"}),
    Job("bow.mdx", "recolour", {"to": "FF2000", "node": "blizparticle03"}),
    Job("swordman.mdl", "add-portrait", {}),
    Job("golem.mdx", "set-version", {"version": "800", "allow_loss": "Yes"}),
]
