"""An undo that says beforehand what it takes back, and takes back nothing else."""

from tests.support.combat import DUEL, RUN, Combat, ok, refused


def named(fight, token=None):
    timeline = ok(fight.get("timeline", token))
    return timeline["undo_move"], timeline["redo_move"]


def test_the_timeline_names_each_move_to_the_game_master_alone(api):
    fight = Combat(api, [*DUEL, {"id": "b", "side": "blue", "preset": "bandit", "count": 4}])
    seat = fight.seat("astrid")["token"]
    assert named(fight) == ("the start of the fight", None)
    bandits = [it["id"] for it in fight.state()["combatants"][2:]]
    moves = {
        "the declaration of Astrid": lambda: fight.declare("astrid", RUN, seat),
        "the correction of Björn": lambda: fight.correct("bjorn", damage=2),
        "the effect “dazed” on Björn": lambda: fight.post("effects", combatant="bjorn", name="dazed"),
        "the free roll of Astrid": lambda: fight.post("free-rolls", combatant="astrid", expression="d6"),
        "the roll asked of Bandit 1, Bandit 2 and 2 others": lambda: fight.post(
            "roll-requests", combatants=bandits, expression="d6"
        ),
        "the removal of Björn": lambda: fight.request("DELETE", "combatants/bjorn"),
    }
    for name, move in moves.items():
        ok(move())
        assert named(fight) == (name, None)
    ok(fight.post("undo"))
    assert named(fight) == ("the roll asked of Bandit 1, Bandit 2 and 2 others", "the removal of Björn")
    assert named(fight, seat) == (None, None)


def test_a_pinned_undo_is_refused_once_play_has_moved_on(api):
    fight = Combat(api)
    ok(fight.correct("bjorn", damage=2))
    for move in (
        lambda: fight.declare("astrid", RUN),
        lambda: fight.post("undo"),
        lambda: fight.post("redo"),
    ):
        seen = fight.state()["seq"]
        ok(move())
        refused(fight.post("undo", seen=seen), 409, "play_moved_on")
    seen = fight.state()["seq"]
    fight.seat("astrid")  # no move, and no undo takes it back
    ok(fight.post("undo", seen=seen))
    assert named(fight) == ("the correction of Björn", "the declaration of Astrid")
