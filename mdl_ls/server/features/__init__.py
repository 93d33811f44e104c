"""One module for each feature of the protocol. Importing one registers it."""

from mdl_ls.server.actions import (  # noqa: F401
    add_blocks,
    compute_extents,
    deleting,
    hiding,
    quick_fixes,
    retiming,
    rewriting,
    source_actions,
)
from mdl_ls.server.features import (  # noqa: F401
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
    placement_checks,
    rename,
    selection,
    synchronization,
    type_hierarchy,
    workspace_symbols,
)
