"""Tickets: credentials for one combat's feed, for a client that can only put them in a URL.

A ticket is signed and not stored. It names the token that asked for it, and is revoked with that token.
"""

import hmac
import re
import secrets
import time

from msgspec import structs

from service.auth.authenticator import Caller, Scope, Unauthorised, digest_of
from service.combat.repository import LoadedCombat
from service.runtime.services import Services

# An operator key may be guessable from its digest, so its tickets do not carry one.
_TICKET = re.compile(r"(operator|open|read|combat)\.([0-9a-f]{64}|)\.([0-9]{1,12})\.([0-9a-f]{32})")
_SCOPES: dict[str, Scope] = {"operator": "operator", "open": "open", "read": "read", "combat": "combat"}
_UNKNOWN = "That ticket is not known here, or its token has been revoked."


async def issue(services: Services, loaded: LoadedCombat, caller: Caller, until: int) -> str:
    """A ticket to the combat's feed for this caller, valid until the Unix time `until`."""
    if not loaded.ticket_key:  # an imported combat begins with no secrets
        await services.store.add_ticket_key(loaded.id, secrets.token_hex())
        loaded = await services.combats.with_fresh_secrets(loaded)
    named = "" if caller.scope == "operator" else caller.digest
    return f"{caller.scope}.{named}.{until}.{_signature(loaded, caller, until)}"


async def redeem(services: Services, combat: str, ticket: str) -> Caller:
    """The caller that a valid ticket stands for. A seat must still be admitted, as with its token."""
    parts = _TICKET.fullmatch(ticket)
    if not parts:
        raise Unauthorised("That is not a ticket. Get one from POST tickets; a token never goes in a URL.")
    scope, until = _SCOPES[parts[1]], int(parts[3])
    loaded = await services.combats.current(combat)
    if not loaded.ticket_key or loaded.combat.table.campaign:
        loaded = await services.combats.with_fresh_secrets(loaded)
    digests = map(digest_of, services.settings.operator_keys) if scope == "operator" else [parts[2]]
    for digest in digests if loaded.ticket_key else ():
        # A token that the fight itself did not give out is its campaign's.
        issuer = combat if f"token:{digest}" in loaded.secrets else loaded.combat.table.campaign or combat
        caller = Caller("", digest, scope, issuer if scope == "combat" else None)
        if hmac.compare_digest(parts[4], _signature(loaded, caller, until)):
            break
    else:
        raise Unauthorised(_UNKNOWN)
    if until <= time.time():
        raise Unauthorised("That ticket has expired.")
    if scope in ("operator", "combat"):
        return caller
    if key := await services.authenticator.key_with(caller.digest):
        return structs.replace(caller, key=key)
    raise Unauthorised(_UNKNOWN)


def expiry_of(ticket: str) -> int:
    """The Unix time at which a ticket expires. The ticket must have been redeemed first."""
    return int(ticket.split(".")[2])


def _signature(loaded: LoadedCombat, caller: Caller, until: int) -> str:
    signed = f"{loaded.id}/{caller.scope}/{caller.digest}/{until}"
    return hmac.digest(loaded.ticket_key.encode(), signed.encode(), "sha256")[:16].hex()
