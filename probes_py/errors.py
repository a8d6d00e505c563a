"""The errors that a user sees as one plain message."""

from collections.abc import Collection, Iterable


class AuditError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


class InputError(AuditError):
    """A file, flag or setting that cannot be used."""


class BuildError(AuditError):
    """dbt could not build the tables."""


def require_known(names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            choices = ", ".join(sorted(known)) or "none"
            raise InputError(f"Unknown {what}: {name!r}. Choose from: {choices}.")
