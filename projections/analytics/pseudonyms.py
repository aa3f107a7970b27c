"""Pseudonyms that stay the same from export to export. Matching them to names takes the secret."""

import hmac
from functools import lru_cache

from projections.analytics.columns import columns_of
from projections.analytics.rows import Row


@lru_cache(maxsize=4096)
def pseudonym(secret: str, name: str) -> str:
    """The pseudonym of a name under this secret."""
    digest = hmac.digest(secret.encode(errors="surrogateescape"), name.encode(), "sha256")
    return f"anon-{digest[:8].hex()}"


def pseudonymise(row: Row, secret: str) -> None:
    """Replace a row's names with pseudonyms and drop its free text, in place."""
    for column in columns_of(type(row)):
        if column.private and (text := getattr(row, column.name)) is not None:
            setattr(row, column.name, pseudonym(secret, text) if column.private == "name" else None)
