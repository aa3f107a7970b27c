from collections import Counter

import pytest

from events.log import play as p
from events.log.table import Commanded
from projections.analytics import rows as r
from projections.audit.contests import contests
from tests.support.analyst import Numbered, rows, save, sql
from tests.support.combat import DUEL, ok
from tests.support.duel import Duel
from tests.support.games import GAMES
from tests.support.random_play import RandomTable


def stormy_fight(ruleset, seed):
    """With corrections, comings and goings, undos to any command's end, and redos."""
    table = RandomTable(ruleset, seed, fighters=4, dice=("server", "table")[seed % 2])
    fight, random = table.fight, table.random
    ends = [fight.combat.seq]
    for _ in range(14):
        table.play(1)
        if fight.play.status != "running":
            break
        ends.append(fight.combat.seq)
        table.meddle()
        if random.random() < 0.3:
            back = random.choice(ends[-3:])
            fight.send("undo", to=back, dice=random.choice(("keep", "fresh")))
            if random.random() < 0.3:
                fight.send("redo")
            else:
                ends = [seq for seq in ends if seq <= back]
    return fight


@pytest.mark.parametrize("ruleset", GAMES)
@pytest.mark.parametrize("seed", range(12))
def test_the_tables_add_up_to_the_folded_state(ruleset, seed):
    fight = stormy_fight(ruleset, seed)
    everything = rows(fight, r.Row)
    table = {name: [row for row in everything if type(row) is shape] for name, shape in r.TABLES.items()}
    wounds, bruises = Counter(), Counter()
    for row in table["damage"]:
        wounds[row.combatant] += row.wounds * (not row.voided)
        bruises[row.combatant] += row.bruises * (not row.voided)
    present = [row for row in table["combatants"] if not row.voided and not row.departed]
    assert {row.id: (wounds[row.key], bruises[row.key], row.hp) for row in present} == {
        id: (fighter.wounds, fighter.bruises, fighter.hp) for id, fighter in fight.play.fighters.items()
    }

    audited = contests(fight.events)
    assert [(row.seq, row.voided) for row in table["contests"]] == [(it.seq, it.voided) for it in audited]
    assert [row.amount for row in table["damage"] if row.cause == "blow"] == [
        blow.amount for blow in fight.all(p.Hurt)
    ]
    assert len(table["rolls"]) == len(fight.all(p.Rolled)) > 0

    fought = {row.key: row for row in table["contests"]}
    for blow in (row for row in table["damage"] if row.contest and row.dealer):
        contest = fought[blow.contest]
        assert contest.hit if blow.dealer == contest.combatant else contest.riposte_hit is not False

    added = Counter()
    for row in table["modifiers"]:
        added[row.parent] += row.value
    assert all(it.base + added[it.key] == it.effective for it in table["rolls"] if it.base is not None)

    keys = {name: {row.key for row in held} for name, held in table.items()}
    assert {name: len(it) for name, it in keys.items()} == {name: len(it) for name, it in table.items()}
    assert all(row.parent in keys[row.applies_to] for row in table["modifiers"])
    assert all(row.contest in {None, *keys["contests"]} for row in table["damage"])
    declared = {row.declaration: row.combatant for row in table["declarations"]}
    assert all(declared[it.declaration] == it.combatant for it in table["contests"] if it.declaration)


def test_an_undo_changes_flags_but_no_keys():
    fight = Numbered(1)
    before = [row.key for row in rows(fight, r.RollRow)]
    fight.send("undo", to=fight.begun, reason="Too soon")
    assert [(row.key, row.voided) for row in rows(fight, r.RollRow)] == [(key, True) for key in before]
    fight.send("redo")
    assert not any(row.voided for row in rows(fight, r.RollRow))
    [undo] = rows(fight, r.UndoRow)
    assert (undo.reason, undo.redone, undo.rolls_voided) == ("Too soon", True, len(before))


def test_wounds_brought_along_and_corrections_are_rows_of_damage():
    fight = Numbered(1, [{**DUEL[0], "wounds": 3}, DUEL[1]])
    fight.correct("astrid", heal=2)
    changes = [(row.cause, row.amount) for row in rows(fight, r.DamageRow) if row.cause != "blow"]
    assert changes == [("entry", 3), ("correction", -2)]


def test_a_secret_declaration_has_no_row():
    fight = Numbered(1)
    fight.send("undo", to=fight.begun)
    fight.declare("astrid", {"type": "run"})
    assert {row.maneuver for row in rows(fight, r.DeclarationRow)} == {"attack"}


def test_an_id_that_is_used_again_is_another_combatant():
    fight = Numbered(1)
    for name in ("First", "Second"):
        fight.send("join", combatant={"id": "wolf", "name": name, "side": "blue", "preset": "bandit"})
        fight.send("leave", combatant="wolf")
    fight.send("undo", to=fight.all(Commanded)[-3].seq - 1)
    fight.correct("wolf", damage=1)
    first, second = rows(fight, r.CombatantRow)[2:]
    assert (first.wounds, first.departed, first.voided, second.voided) == (1, False, False, True)
    assert rows(fight, r.DamageRow)[-1].combatant == first.key


def test_a_struck_claim_leaves_the_declaration(api, tmp_path):
    duel = Duel(api, options={"claims": "held"})
    duel.lock(situation={"surprise": True})
    ok(duel.post("claims", prompt=duel.prompt("astrid"), strike=duel.state()["prompts"][0]["claims"]))
    duel.roll("astrid", 18)
    duel.roll("bjorn", 19)
    query = "SELECT DISTINCT details LIKE '%surprise%' FROM declarations JOIN contests USING (declaration)"
    assert sql(save(tmp_path, duel), query) == [(False,)]


def test_bots_and_table_dice_are_flagged(api, tmp_path):
    duel = Duel(api, [DUEL[0], {**DUEL[1], "bot": "sensible", "dice": "server"}])
    ok(duel.declare("astrid", [{"type": "attack", "target": "bjorn"}]))
    duel.roll("astrid", 18)
    query = "SELECT DISTINCT name, bot, table_dice FROM {} ORDER BY name"
    for table in ("combatants", "declarations", "rolls"):
        found = sql(save(tmp_path, duel), query.format(table))
        assert found == [("Astrid", False, True), ("Björn", True, False)]
