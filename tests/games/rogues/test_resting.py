"""What lasts of a RogueS fight in a campaign, and what a rest does."""

from tests.support.campaign import Campaign
from tests.support.combat import ok


def test_r28_a_disabled_limb_mends_with_the_last_wound_and_a_lost_one_never(api):
    sheet = {"dexterity": 3, "fitness": 3, "cool": 3}
    campaign = Campaign(api, [{"id": "ilona", "name": "Ilona", "sheet": sheet}], ruleset="rogues")
    fight = campaign.fight("ilona", start=False)
    limbs = ["disabled:left_arm", "lost:left_leg"]
    ok(fight.correct("ilona", damage=2, add_conditions=[*limbs, "unconscious"]))
    ok(fight.post("close"))
    ok(campaign.post("rests", heal=1))
    assert campaign.characters()["ilona"]["conditions"] == limbs
    ok(campaign.post("rests", heal=1))
    assert campaign.characters()["ilona"]["conditions"] == ["lost:left_leg"]
