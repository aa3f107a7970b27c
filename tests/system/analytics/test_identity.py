"""Who counts as one: the campaign's character, else the external id, else the name. And campaigns' rows."""

import json

import pytest

from tests.support.analyst import Numbered, run, save, sql, stats
from tests.support.campaign import BANDIT, PARTY, Campaign
from tests.support.combat import DUEL, Combat, attack, ok


def contests_by_name(source):
    return sorted((it["name"], it["contests"]) for it in stats(source, "--only", "luck")["luck"])


def test_a_renamed_fighter_is_one_under_his_latest_name(tmp_path):
    first = Numbered(1, [DUEL[0] | {"external_id": "actor.1"}, DUEL[1]])
    second = Numbered(2, [DUEL[0] | {"external_id": "actor.1", "name": "Queen Astrid"}, DUEL[1]])
    namesake = Numbered(3, [DUEL[0] | {"external_id": "actor.2"}, DUEL[1] | {"name": "Björn the Young"}])
    namesake.correct("bjorn", name="Björn")
    found = contests_by_name(save(tmp_path, first, second, namesake))
    assert found == [("Astrid", 1), ("Björn", 3), ("Queen Astrid", 2)]


def duel(campaign, winner, who="astrid"):
    """A fight of one exchange against a bandit, which is then closed."""
    fight = campaign.fight(who, {"from": "bandit", "id": "foe"})
    ok(fight.declare(who, attack("foe")))
    ok(fight.declare("foe", attack(who)))
    ok(fight.post("close", winner=winner))
    return fight


@pytest.fixture
def played(api):
    """Two campaigns, each with an Astrid of one external id. The first is renamed, as is her player."""
    characters = (PARTY[0] | {"external_id": "actor.1", "sheet": {"hp": 200}}, PARTY[1], BANDIT)
    north, south = Campaign(api, characters), Campaign(api, characters, name="The South")
    seat = ok(north.post("seats", name="Asa", characters=["astrid"]))
    fights = [duel(north, "party")]
    ok(north.patch("characters/astrid", name="Queen Astrid"))
    ok(north.patch(f"seats/{seat['id']}", name="Åsa"))
    ok(north.post("rests", heal="all", characters=["astrid"]))
    ok(north.post("free-rolls", expression="3d8", label="Weather"))
    ok(north.post("free-rolls", seat["token"], expression="1d12", combatant="astrid", needs=5))
    fights += [duel(north, "party"), duel(north, "foes", "bjorn"), duel(south, "foes")]
    return north, south, fights


def test_a_campaigns_character_is_one_and_is_nobody_elses(played, tmp_path):
    north, south, fights = played
    answers = stats(save(tmp_path, north, south, *fights))
    assert sorted((it["name"], it["campaign"], it["won"], it["fights"]) for it in answers["fighters"]) == [
        ("Astrid", "The South", 0, 1),
        ("Bandit", None, 2, 4),
        ("Björn", "The North", 0, 1),
        ("Queen Astrid", "The North", 2, 2),
    ]

    def luck_in(fights):
        fighters = [it for fight in fights for it in ok(fight.get("stats"))["combatants"]]
        return pytest.approx(sum(it["luck"]["net"] for it in fighters if it["side"] == "party"), abs=1e-3)

    assert [(it["campaign"], it["won"], it["fights"], it["luck"]) for it in answers["campaigns"]] == [
        ("The North", 2, 3, luck_in(fights[:3])),
        ("The South", 0, 1, luck_in(fights[3:])),
    ]
    [player] = answers["players"]
    assert (player["player"], player["won"], player["luck"]) == ("Åsa", 2, luck_in(fights[:2]))
    assert (player["win_low"], player["win_high"]) == pytest.approx((0.3424, 1), abs=1e-4)


def test_a_campaign_has_rows_of_its_own_and_none_among_the_combats(played, tmp_path):
    north, _, fights = played
    run("export", save(tmp_path / "logs", north, *fights[:3]), "--out", tmp_path / "out")
    out = tmp_path / "out"
    assert sql(out, "SELECT key, name, fights FROM campaigns") == [(north.id, "The North", 3)]
    assert sql(out, "SELECT name, kind, fights, rests FROM characters ORDER BY seq") == [
        ("Queen Astrid", "character", [it.id for it in fights[:2]], 1),
        ("Björn", "character", [fights[2].id], 0),
        ("Bandit", "creature", [], 0),
    ]
    assert sql(out, "SELECT player, name, label, dice, needs FROM free_rolls ORDER BY seq") == [
        (None, None, "Weather", [8, 8, 8], None),
        ("Åsa", "Queen Astrid", None, [12], 5),
    ]
    logs = "SELECT DISTINCT combat FROM (FROM combats UNION BY NAME FROM rolls UNION BY NAME FROM combatants)"
    assert {id for (id,) in sql(out, logs)} == {it.id for it in fights[:3]}


def test_without_the_campaigns_log_its_seat_still_marks_a_character(played, tmp_path):
    assert ("Queen Astrid", 2) in contests_by_name(save(tmp_path, *played[2]))


def test_a_new_character_with_a_removed_ones_id_is_another(api, tmp_path):
    campaign = Campaign(api)
    first = duel(campaign, "foes")
    ok(campaign.request("DELETE", "characters/astrid"))
    ok(campaign.post("characters", **PARTY[0]))
    found = contests_by_name(save(tmp_path, first, duel(campaign, "party"), campaign))
    assert found == [("Astrid", 1), ("Astrid", 1), ("Bandit", 2)]


def test_a_forked_campaign_plays_on_with_the_same_characters_and_repeats_no_fight(api, tmp_path):
    origin = Campaign(api, (PARTY[0] | {"sheet": {"hp": 200}}, BANDIT))
    fights = [duel(origin, "party")]
    fork = Campaign(api, created=ok(origin.post("fork", name="Moved")))
    fights.append(duel(fork, "foes"))
    for campaign in (origin, fork):  # each gains a Björn of its own
        ok(campaign.post("characters", **PARTY[1]))
        fights.append(duel(campaign, "party", "bjorn"))
    answers = stats(save(tmp_path, origin, fork, *fights))
    assert sorted((it["name"], it["campaign"], it["contests"]) for it in answers["fighters"]) == [
        ("Astrid", "Moved", 2),
        ("Bandit", None, 4),
        ("Björn", "Moved", 1),
        ("Björn", "The North", 1),
    ]
    results = sorted((it["campaign"], it["won"], it["fights"]) for it in answers["campaigns"])
    assert results == [("Moved", 1, 2), ("The North", 2, 2)]


def test_a_fork_does_not_win_its_fight_a_second_time(api, tmp_path):
    fight = Combat(api)
    fight.seat("astrid")
    fork = Combat(api, opened=ok(fight.post("fork")))
    ok(fight.post("close", winner="blue"))
    ok(fork.post("close", winner="red"))
    [player] = stats(save(tmp_path, fight, fork), "--only", "players")["players"]
    assert (player["won"], player["fights"]) == (0, 1)


def test_pseudonyms_hide_players_and_characters_and_change_no_figure(played, tmp_path):
    logs = save(tmp_path / "logs", *played[:2], *played[2])
    run("export", logs, "--format", "jsonl", "--pseudonyms", "a secret of our own", "--out", tmp_path / "out")
    rows = [
        json.loads(line) for file in (tmp_path / "out").glob("*/*") for line in file.read_bytes().splitlines()
    ]
    assert not [word for word in ("Åsa", "Asa", "strid", "North", "Weather", "actor.1") if word in str(rows)]
    assert [n for _, n in sorted(contests_by_name(tmp_path / "out"), key=lambda it: it[1])] == [1, 1, 2, 4]
