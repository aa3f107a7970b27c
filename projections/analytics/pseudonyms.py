"""Names that stay the same from export to export, and that only the secret's holder can match to people."""

import hmac
from functools import lru_cache

from projections.analytics.columns import columns_of
from projections.analytics.rows import Row


@lru_cache(maxsize=4096)
def pseudonym(secret: str, name: str) -> str:
    digest = hmac.digest(secret.encode(errors="surrogateescape"), name.encode(), "sha256")
    return f"anon-{digest[:8].hex()}"


def pseudonymise(row: Row, secret: str) -> None:
    for column in columns_of(type(row)):
        if column.private and (text := getattr(row, column.name)) is not None:
            setattr(row, column.name, pseudonym(secret, text) if column.private == "name" else None)
