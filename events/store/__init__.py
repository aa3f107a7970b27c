"""All that knows Redis: the names of its keys, the commands and scripts, and the connections."""

from events.store.admin.acl import least_rules
from events.store.admin.checks import MIN_VERSION
from events.store.admin.dumps import Dump
from events.store.answered import Answered
from events.store.connection import answers_ping
from events.store.drafts import Pages
from events.store.errors import STORE_ERRORS, BadUrl, CommandRefused, UnfitServer, cause_of
from events.store.jobs import LEASE_SECONDS, JobRecords
from events.store.key_names import INDEX, keys_of, wake_channel
from events.store.once import OnceRecord
from events.store.store import PAGE, Snapshots, Store
from events.store.wakeups import Wakeups

__all__ = [
    "INDEX",
    "LEASE_SECONDS",
    "MIN_VERSION",
    "PAGE",
    "STORE_ERRORS",
    "Answered",
    "BadUrl",
    "CommandRefused",
    "Dump",
    "JobRecords",
    "OnceRecord",
    "Pages",
    "Snapshots",
    "Store",
    "UnfitServer",
    "Wakeups",
    "answers_ping",
    "cause_of",
    "keys_of",
    "least_rules",
    "wake_channel",
]
