"""How one service is configured."""

from pathlib import Path

from msgspec import Struct


class Settings(Struct, frozen=True, kw_only=True):
    """The configuration of a service, which all its workers share."""

    redis_url: str
    redis_cluster: bool = False
    wait_replicas: int = 0
    rate_limit: int = 500
    private_store: Path | None = None  # the folder of that Redis, if it is the service's own
    # The first is current; the others still work, so that a key can be rotated without a gap.
    operator_keys: tuple[str, ...]
    public_url: str | None = None
    cors_origins: tuple[str, ...] = ()
