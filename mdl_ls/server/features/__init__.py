"""One module for each feature of the protocol. Importing one registers it."""

from mdl_ls.server.features import (  # noqa: F401
    add_blocks,
    binary_files,
    code_actions,
    colours,
    completion,
    folding,
    formatting,
    hover,
    inlay_hints,
    lifecycle,
    navigation,
    outline,
    quick_fixes,
    selection,
    skeleton,
    workspace_symbols,
)
