"""Authentication of bearer tokens. No token is stored in the clear, and none is ever logged."""

import hmac
import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Literal

import msgspec
from msgspec import Struct

from events.log.values import GM, LOG_ID
from events.refusal import Forbidden, Missing, Refusal
from events.store import OWNER
from projections.state.combat import AnyCombat, Seat
from rules.campaign.seats import seat_in_fight
from service.combat.history import UnknownCombat
from service.combat.repository import CombatRepository, LoadedCombat

KeyScope = Literal["open", "read"]
Scope = Literal["operator", "open", "read", "combat"]

_COMBAT_TOKEN = re.compile(rf"({LOG_ID.pattern})\.\w+")


class Unauthorised(Refusal):
    """The request's token or ticket is missing, unknown, expired or revoked."""

    def __init__(self, detail: str = "That token is not known here, or has been revoked.") -> None:
        super().__init__("unauthorised", detail)


class Key(Struct, frozen=True, omit_defaults=True):
    """An API key that can do less than the operator's. Its token is not part of it.

    A `read` key with `opened_by` reads only what the `open` key with that id owns, and one with
    `campaign` only that campaign and its fights.
    """

    id: str
    name: str
    scope: KeyScope
    opened_by: str | None = None
    campaign: str | None = None


class Caller(Struct, frozen=True):
    """The sender of a request. A `combat` token is only known to be valid once `seat_of` has found it."""

    token: str
    digest: str
    scope: Scope
    combat: str | None = None
    key: Key | None = None

    def __repr__(self) -> str:
        return f"Caller({self.scope})"

    @property
    def owner(self) -> str | None:
        """The id of the `open` key to whose logs the caller is confined, and who owns what it opens."""
        if self.key is None:
            return None
        return self.key.id if self.key.scope == "open" else self.key.opened_by

    @property
    def campaign(self) -> str | None:
        """The id of the campaign to which the caller's key is limited."""
        return self.key.campaign if self.key else None

    def reaches(self, secrets: Mapping[str, str]) -> bool:
        """Whether the log with these secrets has the owner that the caller is confined to, if any."""
        return self.owner in (None, secrets.get(OWNER))

    def derive(self, *words: object) -> str:
        """A secret derived from the token and `words`, which only this caller can reproduce."""
        return hmac.digest(self.token.encode(), "/".join(map(str, words)).encode(), "sha256").hex()


def digest_of(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def token_field(token: str) -> str:
    """The name of a token's field among a combat's secrets."""
    return f"token:{digest_of(token)}"


def holder(seat: str, issued: int) -> str:
    """The value stored for a seat's token: the seat's id and the seq at which the token was issued."""
    return f"{seat}:{issued}"


def gm_holder(reissued: int) -> str:
    """The value stored for a game master's token. `reissued` is its seq, or 0 for the combat's first."""
    return holder(GM, reissued) if reissued else GM


class Authenticator:
    """Turns bearer tokens into callers, and finds a caller's seat in a combat."""

    def __init__(self, combats: CombatRepository, operator_keys: tuple[str, ...]) -> None:
        self._combats = combats
        self._operators = {digest_of(key) for key in operator_keys}

    async def identify(self, token: str) -> Caller:
        """The caller that a token stands for. A combat's token is not checked until `admit`."""
        digest = digest_of(token)
        if digest in self._operators:
            return Caller(token, digest, "operator")
        if match := _COMBAT_TOKEN.fullmatch(token):
            return Caller(token, digest, "combat", match[1])
        if key := await self.key_with(digest):
            return Caller(token, digest, key.scope, key=key)
        raise Unauthorised

    async def key_with(self, digest: str) -> Key | None:
        """The key in force whose token has this digest."""
        stored = await self._combats.store.access_keys.get(digest)
        return msgspec.json.decode(stored, type=Key) if stored else None

    async def require_reach(self, caller: Caller, id: str) -> None:
        """Refuse another owner's combat as if there were none. Its log is not read, lest that take longer."""
        if caller.owner and not caller.reaches(await self._combats.store.some_secrets(id, OWNER)):
            raise UnknownCombat(id)

    async def check_combat_token(self, caller: Caller) -> None:
        """Check a combat's token where it is used outside that combat."""
        if caller.combat:
            try:
                await self.admit(caller, await self._combats.current(caller.combat))
            except Missing:
                raise Unauthorised from None

    async def admit(self, caller: Caller, loaded: LoadedCombat) -> tuple[LoadedCombat, Seat | None]:
        """The combat, reloaded if it lacked the token, and the caller's seat or None for the game master."""
        if caller.campaign and caller.campaign != loaded.id:
            await self._require_fight_of(caller.campaign, loaded)
        if caller.combat not in (None, loaded.id):
            return loaded, await self._seat_by_campaign(caller, loaded)
        try:
            return loaded, seat_of(caller, loaded)
        except (Unauthorised, UnknownCombat):
            loaded = await self._combats.with_fresh_secrets(await self._combats.current(loaded.id))
            return loaded, seat_of(caller, loaded)

    async def _require_fight_of(self, campaign: str, loaded: LoadedCombat) -> None:
        with suppress(Missing):
            if loaded.belongs_to(await self._combats.current(campaign)):
                return
        raise UnknownCombat(loaded.id)

    async def _seat_by_campaign(self, caller: Caller, fight: LoadedCombat) -> Seat | None:
        """The seat that a campaign's token has in a fight. The campaign says whether the token is good."""
        assert caller.combat
        try:
            campaign, seat = await self.admit(caller, await self._combats.current(caller.combat))
        except Missing:
            raise Unauthorised from None
        if seat and not fight.combat.has_started:
            fight = await self._combats.current(fight.id)  # it may be an old state from the cache
        if not fight.belongs_to(campaign) or (seat and not is_open_to_seats(fight.combat)):
            raise UnknownCombat(fight.id)
        return seat and seat_in_fight(fight.combat, seat)


def is_open_to_seats(fight: AnyCombat) -> bool:
    """Whether a campaign's seats may see this fight of it."""
    return fight.has_started and fight.table.booked_by is not None


def seat_of(caller: Caller, loaded: LoadedCombat) -> Seat | None:
    """The caller's seat, or None for the game master or a key. An unknown or revoked token is refused."""
    if caller.scope != "combat":
        if not caller.reaches(loaded.secrets):
            raise UnknownCombat(loaded.id)
        return None
    held_by = loaded.secrets.get(f"token:{caller.digest}", "")
    if held_by == gm_holder(loaded.combat.table.gm_issued):
        return None
    seat = loaded.combat.table.seats.get(held_by.partition(":")[0])
    if seat is None or held_by != holder(seat.id, seat.issued):
        raise Unauthorised
    return seat


def require_gm(seat: Seat | None) -> None:
    """Refuse a caller who has a seat, and so is not the game master."""
    if seat is not None:
        raise Forbidden("game_master_only", "Only the game master may do that.")
