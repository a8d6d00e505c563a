"""The names of the built-in convention families, from the seeds."""

from functools import cache

from probes_py.errors import InputError, require_known
from probes_py.project import read_seed
from probes_py.text.languages import language_code

BUILT_IN_POOLS = ("spacing", "spelling")
BUILT_IN_ARMS = 2


@cache
def built_in_families(language: str | None = None) -> list[str]:
    rows = read_seed("convention_arms")
    return list({row["family"]: 1 for row in rows if language in (None, row["language"])})


def choose_families(names: list[str] | None, language: str, spacing: bool) -> list[str]:
    """The families that the flags of `switch-rate` ask for."""
    language = language_code(language)
    known = built_in_families(language)
    if spacing:
        if names or language != "en":
            raise InputError("--spacing stands for four English families; give it by itself.")
        return [row["family"] for row in read_seed("convention_pools") if row["pool"] == "spacing"]
    if not known:
        raise InputError(
            f"No convention family is built in for language {language!r}. Add your own under "
            "`conventions` in study.yml, and use `asr-audit run`."
        )
    require_known(names or [], [*known, *BUILT_IN_POOLS], f"family for language {language!r}")
    return list(names or known)
