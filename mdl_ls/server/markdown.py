"""Keeps text from a model from being read as Markdown, and gives our Markdown as plain text."""

import re

from mdl_ls.syntax import excerpt

_CODE_OR_BOLD = re.compile(r"`([^`]+)`|(``+) (.*?) \2|\*\*")


def code(text: bytes | str, limit: int = 260) -> str:
    """A code span. Nothing in one is special, if its fence is longer than any run of backticks inside."""
    shown = excerpt(text, limit) or " "
    if "`" not in shown:
        return f"`{shown}`"
    fence = "`" * (max(map(len, re.findall("`+", shown))) + 1)
    return f"{fence} {shown} {fence}"


def bullets(lines: list[str], most: int = 16) -> str:
    more = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "\n".join(f"- {line}" for line in lines[:most] + more)


def plain(markdown: str) -> str:
    """Without the marks of code spans and bold, which are all that we write. What is in a span is kept as it is."""
    return _CODE_OR_BOLD.sub(r"\1\3", markdown)
