"""One stored combat, put back as it was and given another secret seed, to see what depends on the dice."""

import re
import secrets

from events.store import keys_of
from tests.support.combat import ok

_TIME = re.compile(r'"time":"[^"]*"')


def reseed(redis, combat, seed):
    """Change the seed behind the commitment. A new key for tickets makes the worker read it."""
    commitment = combat.state()["commitment"]
    fields = {f"seed:{commitment}": f"{seed:064x}", "ticket_key": secrets.token_hex()}
    redis.hset(keys_of(combat.id).secrets, mapping=fields)
    ok(combat.get())


def under_seeds(redis, combat, seeds, send):
    """For each seed, the response that `send` gets and whether it stored anything. It is then taken back."""
    keys = keys_of(combat.id)
    saved = {key: redis.dump(key) for key in keys}
    length, outcomes = redis.xlen(keys.events), []
    for seed in seeds:
        reseed(redis, combat, seed)
        outcomes.append((send(), redis.xlen(keys.events) > length))
        for key, dump in saved.items():
            redis.restore(key, 0, dump, replace=True) if dump else redis.delete(key)
    return outcomes


def assert_tells_no_dice(outcomes):
    """A request is stored under every seed, or gets one answer under all, but for the time of day."""
    answers = {"stored" if stored else (it.status_code, _TIME.sub("", it.text)) for it, stored in outcomes}
    assert len(answers) == 1, answers
