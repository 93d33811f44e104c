"""One module for each feature of the protocol. Importing one registers it."""

from mdl_ls.server.features import (  # noqa: F401
    binary_files,
    code_actions,
    folding,
    formatting,
    hover,
    lifecycle,
    outline,
    quick_fixes,
)
