"""What a page is first sent for a file: `python -m tests.preview.messages FILE [OFFSET]` prints it as a JSON list."""

import json
import sys
from pathlib import Path

import mdl_ls
from mdl_ls.model import Model
from mdl_ls.preview import Preview


def text_in(path):
    data = path.read_bytes()
    return mdl_ls.salvage_mdx(data).text if data.startswith(b"MDLX") else data


def model_in(path):
    return Model.of(text_in(path))


def first_messages(path, cursor=None):
    preview = Preview(path)
    messages = [preview.update(model_in(path)), *iter(preview.next_texture, None)]
    return messages if cursor is None else [*messages, preview.focus(cursor)]


if __name__ == "__main__":
    print(json.dumps(first_messages(Path(sys.argv[1]), *map(int, sys.argv[2:]))))
