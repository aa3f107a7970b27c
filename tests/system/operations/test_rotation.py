"""Replacing the operator key without a gap."""

from tests.support.service import Service, clashlog
from tests.system.operations.playing import Duel, the_one_line


def statuses(service, path, *tokens):
    with service.client() as api:
        return [api.get(path, headers={"Authorization": f"Bearer {token}"}).status_code for token in tokens]


def test_the_old_key_works_until_it_is_retired_and_players_keep_their_tokens(tmp_path):
    with Service(tmp_path, env={"CLASHLOG_API_KEY": ""}) as service, service.client() as api:
        old, duel = service.key, Duel(api)
    new = clashlog("rotate-key", "--data-dir", tmp_path).stdout.strip()
    with service:
        assert service.key == new != old
        assert statuses(service, duel.path, old, new) == [200, 200]
    assert clashlog("rotate-key", "--retire", "--data-dir", tmp_path).returncode == 0
    with service:
        assert statuses(service, duel.path, old, new, duel.gm_token, duel.seat_token) == [401, 200, 200, 200]


def test_the_environment_may_hold_several_keys(tmp_path, redis_url):
    env = {"CLASHLOG_API_KEY": "new, old"}
    with Service(tmp_path, redis_url=redis_url, env=env) as service:
        assert statuses(service, "/v1/rulesets", "new", "old", "new, old") == [200, 200, 401]
    assert "NEW,OLD" in the_one_line(clashlog("rotate-key", "--data-dir", tmp_path, env=env))
