"""A campaign at the command line, and in a store whose index was lost."""

import pytest
import redis

from service.runtime.local.folder import DataFolder
from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.service import Service
from tests.system.operations.test_removal import run


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("campaigns")) as running:
        yield running


def test_it_is_archived_verified_imported_and_erased(service, api, tmp_path):
    campaign = Campaign(api)
    fight = campaign.fight()
    ok(fight.correct("astrid", damage=2))
    ok(fight.post("close"))
    assert "Only a closed campaign" in run(service, "archive", campaign.id, "--to", tmp_path).output
    ok(campaign.post("close"))
    assert run(service, "archive", fight.id, campaign.id, "--to", tmp_path).exit_code == 0
    file = tmp_path / f"{campaign.id}.jsonl.gz"
    assert run(service, "verify", file).output.endswith("Sound.\n")
    assert "Astrid goes from" in run(service, "replay", file).output
    assert f"imported: campaign {campaign.id}" in run(service, "import", tmp_path).output
    campaign.gm_token = service.key
    assert (campaign.lost("astrid"), campaign.fight_ids()) == (2, [fight.id])
    assert "and all its fights" in run(service, "erase", campaign.id, input="y\n").output
    assert [api.get(log.url).status_code for log in (campaign, fight)] == [404, 404]


def test_lost_indexes_are_rebuilt_with_each_log_in_its_own(service, api, tmp_path):
    campaign = Campaign(api)
    fight = campaign.fight()
    with redis.Redis.from_url(DataFolder(service.data_dir).redis_url) as store:
        store.delete("clashlog:combats", "clashlog:campaigns")
    assert run(service, "backup", tmp_path / "backup.gz", "--data-dir", service.data_dir).exit_code == 0
    listed = [[it["id"] for it in ok(api.get(path))["items"]] for path in ("/v1/campaigns", "/v1/combats")]
    assert listed == [[campaign.id], [fight.id]]
