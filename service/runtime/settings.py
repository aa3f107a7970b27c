"""How one service is configured."""

from pathlib import Path
from urllib.parse import urlsplit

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
    root_path: str = ""  # such as `/clashlog`
    frame_ancestors: tuple[str, ...] = ()

    def public_address(self, origin: str) -> str:
        """Where players reach the service: at `public_url` or else `origin`, and under the root path."""
        address = (self.public_url or origin).rstrip("/")
        return address if urlsplit(address).path.endswith(self.root_path) else address + self.root_path
