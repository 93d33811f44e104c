"""One module for each feature of the protocol. Importing one registers it."""

from mdl_ls.server.actions import operations, quick_fixes, retiming  # noqa: F401
from mdl_ls.server.features import (  # noqa: F401
    binary_files,
    browsing,
    code_actions,
    colours,
    completion,
    editing,
    folding,
    formatting,
    hover,
    inlay_hints,
    lifecycle,
    links,
    navigation,
    outline,
    placement_checks,
    placement_names,
    previews,
    rename,
    scrolling,
    selection,
    synchronization,
    type_hierarchy,
    workspace_symbols,
)
