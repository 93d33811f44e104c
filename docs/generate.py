"""Writes the pages that come from the rules, operations and schema. A test fails if `make docs` has not been run."""

from collections.abc import Iterator
from pathlib import Path

from mdl_ls.api.rule_selection import expand
from mdl_ls.ops.engine import Operation
from mdl_ls.ops.engine.arguments import Argument
from mdl_ls.ops.engine.registry import operations
from mdl_ls.rules import RULES
from mdl_ls.rules.hive import levels
from mdl_ls.schema import FIELDS, FILE, KINDS, NODE_KINDS, TRACK, Field, Kind
from mdl_ls.schema.header import VERSIONS
from mdl_ls.schema.materials import REPLACEABLE_TEXTURES
from mdl_ls.schema.reference import default_text, type_text

HERE = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. Edit the source, not this page. -->\n"


def rules_page() -> Iterator[str]:
    yield "# Rules\n"
    yield (
        "An **error** is known to break the game or a converter. A **warning** loads but probably looks wrong.\n"
        "**Info** is a convention or a limit of one tool, and a **hint** is dead weight. What is **off** can be\n"
        "turned on in the [settings](command-line.md#settings). The consequences come from public reports and from\n"
        "other tools' behaviour; none was tried in the game.\n"
        "*Hive* is the level under `--preset hive`.\n"
    )
    rules = [RULES[code] for code in sorted(expand(("all",)))]
    yield "| Code | Severity | Hive | Finds |\n|---|---|---|---|"
    for rule in rules:
        severity = rule.severity if rule.by_default else "off"
        yield f"| [`{rule.code}`](#{rule.code}) | {severity} | {levels.LEVELS.get(rule.code, '')} | {rule.summary} |"
    for rule in rules:
        yield f"\n## {rule.code}\n\n{rule.summary}\n\n{rule.explanation}"


def _argument_row(operation: type[Operation], argument: Argument) -> str:
    usage = f"{argument.option} {argument.metavar}".strip().replace("|", r"\|")
    if argument.required:
        default = "required"
    elif argument.name in operation.one_of:
        default = "one of these"
    else:
        default = f"`{argument.default_text}`" if argument.default_text else ""
    repeats = " May be repeated." if argument.repeats else ""
    return f"| `{usage}` | {default} | {argument.about.help}{repeats} |"


def operations_page() -> Iterator[str]:
    yield "# Operations\n"
    yield (
        "Each is a subcommand of `mdl-ls edit`, a class in `mdl_ls.ops` and an entry of **MDL: Edit Model…** and\n"
        "`:MdlEdit`. [Restructuring](restructuring.md) says how to run them, and how to name things.\n"
    )
    listed = sorted(operations().items())
    yield "| Operation | Does |\n|---|---|"
    yield from (f"| [`{name}`](#{name}) | {operation.purpose()} |" for name, operation in listed)
    for name, operation in listed:
        fields = ", ".join(argument.name for argument in operation.arguments())
        yield f"\n## {name}\n\n{operation.help()}\n\nIn Python: `ops.{operation.__name__}({fields})`"
        if operation.arguments():
            yield "\n| Argument | Default | Meaning |\n|---|---|---|"
            yield from (_argument_row(operation, argument) for argument in operation.arguments())


def _table(fields: list[Field]) -> Iterator[str]:
    yield "| Field | Type | Default | Since | Meaning |\n|---|---|---|---|---|"
    for field in fields:
        names = ", ".join(f"`{name}`" for name in (field.name, *field.aliases))
        default = "required" if field.required else f"`{text}`" if (text := default_text(field)) else ""
        since = f"{field.since} to {field.until}" if field.until else field.since if field.since > 800 else ""
        yield f"| {names} | {type_text(field)} | {default} | {since} | {field.help} |"


def _title(kind: Kind) -> str:
    if kind is FILE or kind is TRACK:
        return "Top level" if kind is FILE else "Tracks"
    field = next(field for field in FIELDS if field.kind is kind)
    outer = next(outer for outer in KINDS if field in outer.members)
    return field.name if outer is FILE else f"{_title(outer)} > {field.name}"


def reference_page() -> Iterator[str]:
    yield "# MDL reference\n"
    yield (HERE / "mdl-syntax.md.in").read_text()
    yield "## Versions\n\n| `FormatVersion` | Of |\n|---|---|"
    yield from (f"| {number} | {game} |" for number, game in VERSIONS.items())
    shared = [field for field in NODE_KINDS[0].members if all(field in kind.members for kind in NODE_KINDS)]
    for kind in sorted(KINDS, key=lambda kind: (kind is not FILE, kind is not TRACK)):
        if kind is NODE_KINDS[0]:
            order = ", ".join(node.name for node in NODE_KINDS)
            yield f"\n## Every node\n\nIds go to the kinds in this order: {order}.\n"
            yield from _table(shared)
        if fields := [field for field in kind.members if field not in shared]:
            yield f"\n## {_title(kind)}\n"
            yield from _table(fields)
    yield "\n## Replaceable textures\n\n| `ReplaceableId` | Shows | Usual path under `ReplaceableTextures` |"
    yield "|---|---|---|"
    yield from (f"| {id_} | {name} | {path and f'`{path}`'} |" for id_, (name, path) in REPLACEABLE_TEXTURES.items())


def pages() -> dict[Path, str]:
    made = {"rules.md": rules_page(), "operations.md": operations_page(), "mdl-reference.md": reference_page()}
    return {HERE / name: "\n".join([NOTICE, *lines, ""]) for name, lines in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
