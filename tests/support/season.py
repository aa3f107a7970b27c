"""Varied fights in memory, as a club would leave them after a season."""

from clashlog._testing.random_play import random_options  # noqa: PLC2701
from events.log import play as p
from events.log.chain import commitment_to
from events.log.free_rolls import FreeRolled
from events.log.table import Disputed
from rules.bots.observation import Observation
from rules.commands.typed_input.sheets import as_json
from tests.support.fight import Fight
from tests.support.random_play import RandomTable

REGULARS = {"Åsa": "Astrid", "Győző": "Björn", "Mei": "Cora", "Tom": "Dag"}  # and whom each plays
FOES = ("Bandit", "Wolf", "Ogre", "Guard")


class _Fight(Fight):
    def __init__(self, number, *arguments, **fields):
        self._id = f"{number:020x}"
        super().__init__(*arguments, seed=number, **fields)

    def send(self, command, actor="gm", **fields):
        return super().send(command, actor, **fields | ({"id": self._id} if command == "open" else {}))


def season(ruleset, fights, first=1):
    """That many fights with the ids from `first` on, and a fork of every fourth."""
    for number in range(first, first + fights):
        table = _opened(ruleset, number)
        _play(table, 4)
        twin = table.fight.copy()
        _play(table, 60)
        yield table.fight
        if number % 4 == 0:
            origin = {
                "combat": twin.combat.table.id,
                "seq": twin.combat.seq,
                "receipt": twin.records[-1].hash,
            }
            twin.send(
                "fork",
                id=f"f{number:019x}",
                name="What if",
                origin=origin,
                commitment=commitment_to(twin.seed),
            )
            table.fight = twin
            _play(table, 60)
            yield twin


def _opened(ruleset, number):
    table = RandomTable(ruleset, number)
    random = table.random
    players = random.sample(list(REGULARS), random.randint(1, 3))
    party = [
        table.entrant(f"p{n}", "red") | {"name": REGULARS[player], "external_id": f"actor.{player}"}
        for n, player in enumerate(players)
    ]
    foes = [
        table.entrant(f"f{n}", "blue") | {"name": random.choice(FOES)} for n in range(random.randint(1, 3))
    ]
    dice = "table" if number % 3 == 0 else "server"
    table.fight = _Fight(number, ruleset, party + foes, dice=dice, **random_options(ruleset, random))
    for player, fighter in zip(players, party, strict=True):
        table.fight.send("add_seat", name=player, combatants=[fighter["id"]])
    return table


def _play(table, phases):
    fight, random = table.fight, table.random
    for _ in range(phases):
        if fight.play.status != "running" or not fight.play.undeclared:
            return
        before = fight.combat.seq
        if random.random() < 0.4:
            table.play_phase()
        else:
            _play_to_win(table)
        contests = [it for it in fight.events[before:] if isinstance(it, p.Contested)]
        if contests and random.random() < 0.1:
            _dispute(table, before, round=contests[0].round, contest=str(contests[0].seq))
        elif fight.play.status == "running" and random.random() < 0.3:
            _interrupt(table)


def _play_to_win(table):
    fight = table.fight
    for id in fight.play.undeclared:
        observation = Observation(table.game, fight.play, fight[id])
        fight.declare(id, *map(as_json, table.game.sensible(observation, table.random)))
    table.roll_all()


def _dispute(table, before, **about):
    fight = table.fight
    fight.send("raise_dispute", note="Surely not", **about)
    if verdict := table.random.choice(("stands", "upheld", "corrected", "undone", None)):
        fight.send("rule_on_dispute", dispute=fight.all(Disputed)[-1].dispute, verdict=verdict)
    if verdict == "undone":
        fight.send("undo", to=before, dice=table.random.choice(("keep", "fresh")))
        if table.random.random() < 0.2:
            fight.send("redo")


def _interrupt(table):
    fight, random = table.fight, table.random
    who, before = random.choice(list(fight.play.fighters)), fight.combat.seq
    match random.randrange(8):
        case 0:
            fight.correct(who, name=f"{fight[who].name.split()[0]} the {random.choice(('Bold', 'Red'))}")
        case 1:
            fight.send("add_effect", combatant=who, name="burning", rounds=2, each_round={"damage": "1d4"})
        case 2:
            fight.send("add_effect", combatant=who, name="blessed", rounds=3, modifier=2)
        case 3:
            fight.send("roll_freely", expression="2d6", label="Weather")
            roll = fight.all(FreeRolled)[-1]
            if random.random() < 0.3:
                _dispute(table, before, round=roll.round, roll=roll.seq)
        case 4:
            faces = {"faces": [random.randint(1, 20)]} if fight.combat.table.dice == "table" else {}
            fight.send("roll_freely", expression="1d20", combatant=who, needs=11, **faces)
        case 5:
            fight.send("change_seat", seat=random.choice(list(fight.combat.table.seats)), combatants=[who])
        case 6:
            fight.correct(who, temp_hp=3)
        case 7:
            table.meddle()
    table.roll_all()
