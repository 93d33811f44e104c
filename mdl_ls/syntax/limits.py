"""How much input is read. Each limit is far above any real model."""

MAX_FILE_BYTES = 256 * 2**20
MAX_ITEMS = 1_000_000
"""Statements, comments and closing braces. A run of table rows counts as one."""
MAX_PROBLEMS = 10_000
MAX_MISSING_COMMAS = 100_000
MAX_DEPTH = 32
MAX_STATEMENT_TOKENS = 10_000
MAX_TOKEN_BYTES = 65_535
"""For a word or a string."""
MAX_INTEGER_DIGITS = 18
"""A longer run of digits is read as a float."""
LOOKAHEAD_BYTES = 512
"""Comments aside, no leaf depends on more of the text after it than this."""
