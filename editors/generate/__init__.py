"""The editors' files that follow from the schemas. `make editor-files` writes them."""

import json
from pathlib import Path

import doo_support
from editors.generate.colours import textmate_grammar, vim_syntax
from editors.generate.snippets import snippets

EDITORS = Path(__file__).resolve().parent.parent


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def generated_files() -> dict[Path, str]:
    return {
        EDITORS / "vscode/generated/wc3mdl.tmLanguage.json": _json(textmate_grammar()),
        EDITORS / "vscode/generated/snippets.json": _json(snippets()),
        EDITORS / "vscode/generated/placements.schema.json": _json(doo_support.json_schema()),
        EDITORS / "nvim/syntax/wc3mdl.vim": vim_syntax(),
    }
