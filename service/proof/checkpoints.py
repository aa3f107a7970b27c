"""Signing a log's head. It is done on request, and never on a command's way."""

from events.refusal import WrongMoment
from events.signing.checkpoint import Checkpoint, Restore, is_checkpoint_of
from events.store import IMPORTED_CHECKPOINT, RESTORED, Store
from service.combat.repository import LoadedCombat
from service.combat.unit_of_work import seeds_in
from service.proof.keys import current_key


async def checkpoint_of(store: Store, loaded: LoadedCombat) -> str | None:
    """The signed note of a log's head. An imported log has the one that came with it, or None.

    The service signs only what it played. Anyone who may import could otherwise have it vouch for a forgery.
    """
    seq, secrets = loaded.combat.seq, await store.secrets(loaded.id)
    if not seeds_in(secrets):
        note = secrets.get(IMPORTED_CHECKPOINT, "")
        return note if is_checkpoint_of(note, loaded.head) else None
    key = await current_key(store)
    await _confirm(store, loaded)
    opened = loaded.combat.table.opened_at
    return key.sign(str(Checkpoint(loaded.id, seq, loaded.head, opened, _restores_before(seq, secrets))))


async def _confirm(store: Store, loaded: LoadedCombat) -> None:
    """Return once no failover can lose the head or the key. Other events could take a lost head's place."""
    await store.signing_keys.wait_for_replicas()
    await store.wait_for_replicas(loaded.id)
    stored = await store.read(loaded.id, loaded.combat.seq, loaded.combat.seq)
    if not stored or stored[0].hash != loaded.head:
        raise WrongMoment("log_changed", "The log was removed or replaced just now. Ask again.")


def _restores_before(seq: int, secrets: dict[str, str]) -> tuple[Restore, ...]:
    marks = (field for field in secrets if field.startswith(RESTORED))
    restores = (Restore(int(field.removeprefix(RESTORED)), secrets[field]) for field in marks)
    return tuple(sorted(restore for restore in restores if restore.seq < seq))
