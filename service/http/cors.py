"""Which other sites' pages may call the API.

Tokens travel in a header and never in a cookie, so no answer allows credentials.
"""

import re
from collections.abc import Sequence

from litestar.config.cors import CORSConfig

_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")


def cors_config(origins: Sequence[str]) -> CORSConfig | None:
    """Litestar's CORS settings for these origins, or None if there are none."""
    if not origins:
        return None
    return CORSConfig(
        # As browsers send them: in lower case, and without a default port.
        allow_origins=[_DEFAULT_PORT.sub(r"\1\2", origin.lower()) for origin in origins],
        allow_methods=["GET", "HEAD", "POST", "PATCH", "DELETE"],
        allow_headers=[
            "Authorization",
            "Cache-Control",
            "Content-Type",
            "Idempotency-Key",
            "Last-Event-ID",
            "Prefer",
            "X-Request-ID",
        ],
        expose_headers=["Content-Disposition", "Preference-Applied", "Retry-After", "X-Request-ID"],
        max_age=7200,
    )
