"""The rules that the Hive Workshop checker has too, with its level for each."""

from mdl_ls.severity import Severity

LEVELS: dict[str, Severity] = {"syntax-error": Severity.ERROR, "bad-global-seq-id": Severity.ERROR}
