"""Which checks the settings turn on, and at which severity."""

from functools import lru_cache

from mdl_ls.api.settings import Settings, SettingsError
from mdl_ls.errors import MdlError
from mdl_ls.model.spaces import nearest
from mdl_ls.rules import RULES, Rule
from mdl_ls.severity import Severity
from mdl_ls.wording import printable


def rule_named(code: str) -> Rule:
    if code not in RULES:
        meant = nearest(code, list(RULES))
        advice = f"did you mean `{meant}`?" if meant else "`mdl-ls rule` lists them"
        raise MdlError(f"there is no check called `{printable(code)}`; {advice}")
    return RULES[code]


def _preset_levels() -> dict[str, Severity]:
    from mdl_ls.rules.hive.levels import LEVELS  # Only those who ask for the preset wait for it.

    return LEVELS


@lru_cache(maxsize=64)
def expand(codes: tuple[str, ...], preset: str | None = None) -> frozenset[str]:
    """The codes that these stand for, `default` and `all` among them."""
    default = _preset_levels() if preset else [code for code, rule in RULES.items() if rule.by_default]
    groups = {"default": default, "all": RULES}
    return frozenset(found for code in codes for found in groups.get(code) or [rule_named(code).code])


class Selection:
    def __init__(self, settings: Settings) -> None:
        try:
            for code in settings.severity:
                rule_named(code)
            chosen, ignored = expand(settings.select, settings.preset), expand(settings.ignore)
        except MdlError as error:
            raise SettingsError(f"{settings.source}: {error}") from None
        levels = {code: Severity(level) for code, level in settings.severity.items() if level != "off"}
        if "default" in settings.select:  # Giving a severity to a check that is off by default turns it on.
            chosen = chosen.union(levels)
        self.enabled = chosen - ignored - (settings.severity.keys() - levels.keys())
        self._levels = _preset_levels() if settings.preset else levels

    def is_on(self, rule: Rule) -> bool:
        return rule.code in self.enabled

    def severity(self, code: str, own: Severity) -> Severity | None:
        """None for a check that is off."""
        return self._levels.get(code, own) if code in self.enabled else None
