"""The facts about a field as Markdown, for hovers, completion and the reference page."""

from mdl_ls.schema.types import NOTHING, STRING, WORD, Field, Form

_FORMS = {
    Form.PLAIN: "{}",
    Form.STATIC: "`static` and {}",
    Form.ANIMATED: "`static` and {}, or a track",
    Form.TRACK: "a track; each key is {}",
    Form.TABLE: "a table; each row is {}",
    Form.BLOCK: "a block",
}


def type_text(field: Field) -> str:
    if field.type is NOTHING and field.form is Form.PLAIN:
        return "shaped like the key's value" if field.repeats else "a flag"
    words = ", ".join(f"`{word.name}`" for word in field.words)
    text = field.type.description
    if words and field.type is WORD:
        text = f"one of {words}"
    elif words:
        text += f" ({words})" if field.type.width is None else f" or {words}"
    if field.unit:
        text += f" ({field.unit})"
    return _FORMS[field.form].format(text)


def default_text(field: Field) -> str | None:
    """The value of a field that is left out, as MDL spells it."""
    default = field.default
    if default is None or field.required:
        return None
    if isinstance(default, tuple):
        return "{ " + ", ".join(map(str, default)) + " }"
    return f'"{default}"' if field.type is STRING else str(default)


def version_text(field: Field) -> str:
    if field.until:
        return f"versions {field.since} to {field.until}"
    return "all versions" if field.since == 800 else f"version {field.since} and later"


def facts(field: Field) -> str:
    parts = [f"Type: {type_text(field)}"]
    if default := default_text(field):
        parts.append(f"Default: `{default}`")
    elif field.required:
        parts.append("Required")
    parts.append(f"In {version_text(field)}")
    if field.aliases:
        parts.append("Also written " + ", ".join(f"`{alias}`" for alias in field.aliases))
    return ". ".join(parts) + "."
