"""What the client has said that it supports. Features ask here, and never read its capabilities themselves."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lsprotocol import types
from lsprotocol.types import CompletionItemKind, MarkupKind, SymbolKind
from pygls.capabilities import get_capability  # type: ignore[attr-defined]

Kind = TypeVar("Kind", SymbolKind, CompletionItemKind)

_LAST_OF_THE_FIRST_KINDS = 18
"""Every client knows symbol kinds up to `Array`, and completion kinds up to `Reference`."""
_OLDER_SYMBOL_KINDS = {SymbolKind.Struct: SymbolKind.Class, SymbolKind.Event: SymbolKind.Property}
_OLDER_COMPLETION_KINDS = {
    CompletionItemKind.Struct: CompletionItemKind.Class,
    CompletionItemKind.Event: CompletionItemKind.Property,
}


def _is_known(kind: Kind, announced: Container[Kind]) -> bool:
    return kind.value <= _LAST_OF_THE_FIRST_KINDS or kind in announced


def _known_symbol_kind(kind: SymbolKind, announced: Container[SymbolKind]) -> SymbolKind:
    return kind if _is_known(kind, announced) else _OLDER_SYMBOL_KINDS.get(kind, SymbolKind.Variable)


def _prefers_markdown(formats: Sequence[object]) -> bool:
    return next((known for known in formats if isinstance(known, MarkupKind)), None) is MarkupKind.Markdown


@dataclass(frozen=True)
class Client:
    """`Client()` is one that has announced nothing."""

    applies_edits: bool = False
    versioned_edits: bool = False
    watches_files: bool = False
    progress: bool = False
    shows_documents: bool = False

    related_information: bool = False
    unnecessary_tag: bool = False

    markdown_hovers: bool = False
    pictures: bool = False
    """It names its Markdown parser, so it renders. Others show the source, where a picture is a page of letters."""
    definition_links: bool = False
    most_folds: int | None = None
    nested_symbols: bool = False
    document_symbol_kinds: Container[SymbolKind] = ()
    workspace_symbol_kinds: Container[SymbolKind] = ()

    snippets: bool = False
    markdown_completions: bool = False
    completions_as_is: bool = False
    """An item may ask for its lines not to be indented."""
    completion_kinds: Container[CompletionItemKind] = ()

    action_literals: bool = False
    """Without these, a code action can only be a command."""
    preferred_actions: bool = False
    disabled_actions: bool = False
    resolves_action_edits: bool = False
    commands: Container[object] = ()
    """Those that it runs itself, such as one that prompts."""

    @classmethod
    def of(cls, params: types.InitializeParams) -> "Client":
        diagnostics, action = "text_document.publish_diagnostics", "text_document.code_action"
        item = "text_document.completion.completion_item"

        def has(path: str) -> bool:
            return bool(get_capability(params.capabilities, path))

        def listed(path: str) -> tuple[Any, ...]:
            return tuple(get_capability(params.capabilities, path) or ())

        options = params.initialization_options
        commands = options.get("clientCommands") if isinstance(options, dict) else None
        return cls(
            applies_edits=has("workspace.apply_edit"),
            versioned_edits=has("workspace.workspace_edit.document_changes"),
            watches_files=has("workspace.did_change_watched_files.dynamic_registration"),
            progress=has("window.work_done_progress"),
            shows_documents=has("window.show_document.support"),
            related_information=has(f"{diagnostics}.related_information"),
            unnecessary_tag=types.DiagnosticTag.Unnecessary in listed(f"{diagnostics}.tag_support.value_set"),
            markdown_hovers=_prefers_markdown(listed("text_document.hover.content_format")),
            pictures=has("general.markdown.parser"),
            definition_links=has("text_document.definition.link_support"),
            most_folds=get_capability(params.capabilities, "text_document.folding_range.range_limit"),
            nested_symbols=has("text_document.document_symbol.hierarchical_document_symbol_support"),
            document_symbol_kinds=listed("text_document.document_symbol.symbol_kind.value_set"),
            workspace_symbol_kinds=listed("workspace.symbol.symbol_kind.value_set"),
            snippets=has(f"{item}.snippet_support"),
            markdown_completions=_prefers_markdown(listed(f"{item}.documentation_format")),
            completions_as_is=types.InsertTextMode.AsIs in listed(f"{item}.insert_text_mode_support.value_set"),
            completion_kinds=listed("text_document.completion.completion_item_kind.value_set"),
            action_literals=has(f"{action}.code_action_literal_support"),
            preferred_actions=has(f"{action}.is_preferred_support"),
            disabled_actions=has(f"{action}.disabled_support"),
            resolves_action_edits=has(f"{action}.data_support")
            and "edit" in listed(f"{action}.resolve_support.properties"),
            commands=commands if isinstance(commands, list) else (),
        )

    def document_symbol_kind(self, kind: SymbolKind) -> SymbolKind:
        """That kind, or the nearest one that the client knows."""
        return _known_symbol_kind(kind, self.document_symbol_kinds)

    def workspace_symbol_kind(self, kind: SymbolKind) -> SymbolKind:
        return _known_symbol_kind(kind, self.workspace_symbol_kinds)

    def completion_kind(self, kind: CompletionItemKind) -> CompletionItemKind:
        if _is_known(kind, self.completion_kinds):
            return kind
        return _OLDER_COMPLETION_KINDS.get(kind, CompletionItemKind.Value)
