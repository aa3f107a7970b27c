"""The Redis event store. No other package knows Redis's keys, commands, scripts or connections."""

from events.store.admin.acl import least_rules
from events.store.admin.checks import MIN_VERSION
from events.store.admin.dumps import Dump
from events.store.append_record import AppendRecord
from events.store.connection import answers_ping
from events.store.drafts import Pages
from events.store.errors import STORE_ERRORS, BadUrl, CommandRefused, UnfitServer, cause_of
from events.store.index import Index
from events.store.jobs import LEASE_SECONDS, JobRecords
from events.store.key_names import IMPORTED_CHECKPOINT, INDEX, NEXT, OWNER, RESTORED, keys_of, wake_channel
from events.store.outcomes import OutcomeRecord
from events.store.signing_keys import PRIVATE
from events.store.store import PAGE, RawPage, Snapshots, Store
from events.store.wakeups import Wakeups

__all__ = [
    "IMPORTED_CHECKPOINT",
    "INDEX",
    "LEASE_SECONDS",
    "MIN_VERSION",
    "NEXT",
    "OWNER",
    "PAGE",
    "PRIVATE",
    "RESTORED",
    "STORE_ERRORS",
    "AppendRecord",
    "BadUrl",
    "CommandRefused",
    "Dump",
    "Index",
    "JobRecords",
    "OutcomeRecord",
    "Pages",
    "RawPage",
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
