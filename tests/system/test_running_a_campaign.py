"""The guide "Running a campaign", run as a reader would paste it."""

import re

from tests.support.guides import blocks, run_in_shell
from tests.support.service import ROOT

GUIDE = ROOT / "docs/running-a-campaign.md"


def test_the_guide_prints_what_it_says_and_the_players_link_leads_to_the_last_fight(service, tmp_path):
    printed = run_in_shell(GUIDE, service, tmp_path)
    promised = re.findall(r" {4}# (.+)", blocks(GUIDE, "bash"))
    assert len(promised) == 3
    assert [line for line in printed.splitlines() if line in promised] == promised
    assert printed.endswith("Under the bridge: running\nAmbush at the ford: closed\n")
    [(token, campaign)] = re.findall(r"Anna: .*#token=((.+)\..+)", printed)
    with service.client(token) as anna:
        fight = anna.get(f"/v1/campaigns/{campaign}").json()["fight"]
        assert anna.get(f"/v1/combats/{fight}").json()["name"] == "Under the bridge"
