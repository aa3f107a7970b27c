"""The names of Redis keys and channels. All begin with `clashlog:`, so one ACL pattern covers them.

Names with the same hash tag, the part in braces, share a cluster slot and can be used in one script.
"""

from functools import lru_cache
from typing import NamedTuple

INDEX = "clashlog:combats"
CAMPAIGN_INDEX = "clashlog:campaigns"
ACCESS_KEYS = "clashlog:keys"
QUOTAS = f"clashlog:{{{ACCESS_KEYS}}}:quotas"
SIGNING_KEYS = f"clashlog:{{{ACCESS_KEYS}}}:signing"

# Fields of a log's secrets
OWNER = "owner"  # the id of the `open` key that it belongs to
NEXT = "next"  # when the fight that follows it was opened, its id, and perhaps `started`, with spaces
IMPORTED_CHECKPOINT = "checkpoint"  # the signed note that an imported log came with
RESTORED = "restored:"  # and a seq: when the log was put back from a backup that ended there


class Keys(NamedTuple):
    """The names of one combat's keys."""

    events: str
    requests: str
    secrets: str
    snapshots: str


@lru_cache(maxsize=1024)
def keys_of(combat: str) -> Keys:
    """The keys that hold one combat."""
    prefix = f"clashlog:{{{combat}}}"
    return Keys(f"{prefix}:events", f"{prefix}:requests", f"{prefix}:secrets", f"{prefix}:snapshots")


def owned_index(index: str, owner: str) -> str:
    """The key of the part of an index that one `open` key owns."""
    return f"{index}:{owner}"


def wake_channel(combat: str) -> str:
    """The sharded channel on which each append publishes its last seq."""
    return f"clashlog:{{{combat}}}:wake"


def draft_key(combat: str, nonce: str) -> str:
    """The key of a log that is being written. It is in the combat's slot, so that it can be renamed."""
    return f"{keys_of(combat).events}:{nonce}"


def removal_key(combat: str, request: str) -> str:
    """The key of a removal's idempotency record, which outlives the combat."""
    return f"{keys_of(combat).requests}:{request}"


def outcome_key(request: str) -> str:
    """The key of the idempotency record of a request that has no log. It is in the slot of `ACCESS_KEYS`."""
    return f"clashlog:{{{ACCESS_KEYS}}}:requests:{request}"


def unprefixed_outcome_key(request: str) -> str:
    """The key at which version 0.1.0 kept the same record. It is only ever read."""
    return f"{{{ACCESS_KEYS}}}:requests:{request}"


def barrier_key(tag: str) -> str:
    """A short-lived key that is written only so that `WAIT` has a write to wait for."""
    return f"clashlog:{{{tag}}}:barrier"


def job_keys(job: str) -> tuple[str, str]:
    """The keys of a simulation job and of its worker's lease."""
    return f"clashlog:simulation:{{{job}}}", f"clashlog:simulation:{{{job}}}:lease"
