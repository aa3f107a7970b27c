"""Each ready answer and each query of the guide, against a count made from the events of all three games."""

import re
from collections import Counter, defaultdict
from math import sqrt
from statistics import mean

import duckdb
import pytest

from events.log import play as p
from events.log import table as t
from events.log.files import export
from events.log.free_rolls import FreeRolled
from tests.support.analyst import save, sql, stats
from tests.support.campaign import Campaign
from tests.support.combat import ok
from tests.support.service import ROOT
from tests.system.analytics.counting import Count, standing

GUIDE = (ROOT / "docs/analytics.md").read_text("utf-8")
QUERIES = re.findall(r'--sql "(.*?)"', GUIDE, re.DOTALL)


def every(counts, facts):
    return [it for count in counts for it in getattr(count, facts)]


def grouped(facts, keys):
    """The facts under each of the `keys` that each has."""
    groups = defaultdict(list)
    for fact in facts:
        for key in keys(fact):
            groups[key].append(fact)
    return groups


def check(records, by, columns, expected):
    """The answer has one row for each key of `expected`, with those values in these columns."""
    found = {tuple(it[name] for name in by.split()): [it[name] for name in columns.split()] for it in records}
    assert len(found) == len(records) > 0
    assert found == {key: pytest.approx(list(values)) for key, values in expected.items()}


def identity(who):
    return who and (who.external_id or who.name)


def by_identity(records):
    return [it | {"who": it["external_id"] or it["name"]} for it in records]


def fights_in(facts):
    return len({it.family for it in facts})


def hit_rate(tried):
    return mean(it.attempt.hit for it in tried)


def decided(counts):
    """One decided fight of each family. An origin comes before its fork."""
    return list({it.family: it for it in reversed(counts) if it.winner}.values())


def luck(counts, owners):
    """Contests, hits, hits taken, luck and z for each of the `owners` of a fighter and his players."""
    totals = defaultdict(lambda: [0, 0, 0, 0, 0])
    for count in counts:
        for attack, *ripostes in grouped(count.attempts, lambda it: [it.event.seq]).values():
            blow = attack.attempt.hit, attack.attempt.p_hit
            back = (ripostes[0].attempt.hit, ripostes[0].attempt.p_hit) if ripostes else (False, 0)
            ours, theirs = owners(attack.who, attack.players), owners(attack.foe, attack.foes_players)
            for side, (hit, gain), (hurt, loss) in ((ours, blow, back), (theirs, back, blow)):
                for who in side:
                    variance = 0 if who in ours & theirs else gain + loss - (gain - loss) ** 2
                    added = (1, hit, hurt, hit - gain - hurt + loss, variance)
                    totals[who] = list(map(sum, zip(totals[who], added, strict=True)))
    return {(who,): (*sums, sums[-1] / sqrt(var) if var else None) for who, (*sums, var) in totals.items()}


def wins(counts, fighters_by_owner):
    """How many fights each owner has won, and of how many."""
    results = defaultdict(list)
    for count in decided(counts):
        for owner, fighters in fighters_by_owner(count).items():
            if len(won := {it.side == count.winner for it in fighters}) == 1:
                results[owner] += won
    return {(owner,): (sum(won), len(won), mean(won)) for owner, won in results.items()}


def test_the_season_has_the_cases_that_are_easy_to_count_wrongly(counts):
    tried = every(counts, "attempts")
    assert {it.game for it in tried} == {"malleus", "rogues", "freeform"}
    assert any(it.who.id == it.event.defender and it.mark.modifiers for it in tried)  # a riposte
    assert {"extra_attack", "off_hand_attack"} <= {it.maker.name for it in tried}
    assert any(it.external_id and " the " in it.name for it in every(counts, "people"))  # renamed
    assert any(it.who is None for it in every(counts, "rolls"))
    assert {t.Undone, t.Forked} <= {type(it) for it in every(counts, "events")}


def test_combats(answers, counts):
    expected = {
        key: (len(of), sum(bool(it.winner) for it in of), mean(it.rounds for it in of))
        for key, of in grouped(counts, lambda it: [(it.game,)]).items()
    }
    check(answers["combats"], "ruleset", "combats won mean_rounds", expected)


def test_hits(answers, counts):
    expected = {
        key: (
            *(len(of), fights_in(of), hit_rate(of), mean(it.attempt.p_hit for it in of)),
            *(mean(it.attempt.outcome == outcome for it in of) for outcome in ("critical", "fumble")),
        )
        for key, of in grouped(every(counts, "attempts"), lambda it: [(it.game, it.event.kind)]).items()
    }
    columns = "attempts fights hit_rate hit_odds critical_rate fumble_rate"
    check(answers["hits"], "ruleset kind", columns, expected)


def test_maneuvers(answers, counts):
    expected = {}
    for key, of in grouped(every(counts, "choices"), lambda it: [(it.game, it.choice.name)]).items():
        hits = [hit for it in of for hit in it.choice.hits]
        expected[key] = (
            *(len(of), fights_in(of), len(hits), mean(hits) if hits else None),
            mean(it.choice.dealt for it in of),
            mean(sum(choice.dealt for choice in it.declaration.choices) for it in of),
            mean(it.declaration.taken for it in of),
        )
    columns = "uses fights attempts hit_rate dealt_per_use dealt_together taken_per_use"
    check(answers["maneuvers"], "ruleset maneuver", columns, expected)
    assert {("freeform", "sword"), ("rogues", "sidestep"), ("malleus", "parry")} <= set(expected)
    assert ("freeform", "act") not in expected


def test_matchups(answers, counts):
    tried = [it for it in every(counts, "attempts") if it.maker]
    makers = {(it.game, it.maker.name) for it in tried}

    def pairs(it):
        riders = [choice for choice in it.declaration.choices if choice.target in (None, it.foe.id)]
        riders += [choice for choice in it.stance.choices if not choice.target] if it.stance else []
        ours = {it.maker.name} | {choice.name for choice in riders if (it.game, choice.name) not in makers}
        theirs = {
            choice.name + " elsewhere" * bool(it.answer and choice.target not in (None, it.who.id, it.foe.id))
            for choice in (it.holding.choices if it.holding else ())
        }
        return [(it.game, own, foes) for own in ours for foes in theirs or ["no choice"]]

    expected = {
        key: (len(of), fights_in(of), hit_rate(of), mean(it.dealt for it in of))
        for key, of in grouped(tried, pairs).items()
    }
    check(answers["matchups"], "ruleset maneuver against", "attempts fights hit_rate dealt_mean", expected)
    assert {("rogues", "attack", "sidestep"), ("rogues", "quick_draw", "no choice")} <= set(expected)


def test_damage(answers, counts):
    blows = grouped(every(counts, "blows"), lambda it: [(it.game, identity(it.dealer), it.event.weapon)])
    amounts = {key: [it.amount for it in of] for key, of in blows.items()}
    expected = {key: (len(of), sum(of), mean(of), max(of)) for key, of in amounts.items()}
    check(by_identity(answers["damage"]), "ruleset who weapon", "blows damage mean most", expected)


def test_luck(answers, counts):
    expected = luck(counts, lambda who, players: {identity(who)})
    check(by_identity(answers["luck"]), "who", "contests hits taken luck z", expected)


def test_fighters(answers, counts):
    records = by_identity(answers["fighters"])
    expected = wins(counts, lambda count: grouped(count.people, lambda it: [identity(it)]))
    check([it for it in records if it["fights"]], "who", "won fights win_rate", expected)
    for it in records:
        dealt = [blow.amount for blow in every(counts, "blows") if identity(blow.dealer) == it["who"]]
        suffered = [blow.amount for blow in every(counts, "blows") if identity(blow.who) == it["who"]]
        outcomes = Counter(
            a.attempt.outcome for a in every(counts, "attempts") if identity(a.who) == it["who"]
        )
        assert (it["dealt"], it["hardest_blow"]) == (sum(dealt), max(dealt, default=None))
        assert (it["suffered"], it["criticals"]) == (sum(suffered), outcomes["critical"])
        assert it["fumbles"] == outcomes["fumble"]


def check_players(answers, counts):
    def played(count):
        return {name: [it for it in count.people if it.id in ids] for name, ids in count.players.items()}

    check(answers["players"], "player", "won fights win_rate", wins(counts, played))
    check(
        answers["players"], "player", "contests hits taken luck z", luck(counts, lambda _, players: players)
    )


def test_players(answers, counts):
    check_players(answers, counts)


def test_campaigns_and_their_players(api, tmp_path):
    party, campaigns, fights = ("astrid", "bjorn"), {}, []
    for game in ("malleus", "rogues", "freeform"):
        characters = [{"id": id, "name": id, "preset": "knight"} for id in (*party, "foe")]
        characters[-1]["kind"] = "creature"
        campaign = campaigns[game] = Campaign(api, characters, game, name=game)
        for id in party:
            ok(campaign.post("seats", name=f"Player of {id}", characters=[id]))
        for winner in ("party", "foes", "party"):
            bots = [{"from": it["id"], "bot": "sensible"} for it in characters]
            fights.append(campaign.fight(*bots[:-1], bots[-1] | {"count": 2}))
            ok(fights[-1].post("close", winner=winner))
            for id in party:
                ok(campaign.patch(f"characters/{id}", wounds=0, conditions=[]))
    answers = stats(save(tmp_path, *campaigns.values(), *fights))
    counts = [Count(export.parse(it.get("export").content).events) for it in fights]
    names = {it.id: game for game, it in campaigns.items()}

    def owners(who, _players=None):
        return {names[who.campaign]} if who.id in party else set()

    won = wins(counts, lambda count: grouped(count.people, owners))
    check(answers["campaigns"], "campaign", "won fights win_rate", won)
    check(answers["campaigns"], "campaign", "contests hits taken luck z", luck(counts, owners))
    check_players(answers, counts)


def test_initiative(answers, counts):
    sides = defaultdict(list)
    for it in decided(counts):
        if it.first_turn and len(it.first_turn.sides) == 2 and it.winner in it.first_turn.sides:
            sides[it.game, "acted first"].append((True, it.first_turn.side == it.winner))
            heights = {side: round(mean(faces), 9) for side, faces in it.heights.items()}
            if len(set(heights.values())) == 2:
                side = max(heights, key=heights.get)
                sides[it.game, "threw higher dice"].append((side == it.first_turn.side, side == it.winner))
    expected = {key: (len(of), *map(sum, zip(*of, strict=True))) for key, of in sides.items()}
    check(answers["initiative"], "ruleset side_that", "fights acted_first won", expected)
    assert {game for game, _ in expected} == {"rogues", "freeform"}


def test_undos(answers, counts):
    def rolls(events):
        return sum(isinstance(it, p.Rolled | FreeRolled) for it in standing(events))

    undos = defaultdict(list)
    for count in counts:
        redone = {it.undo for it in count.events if isinstance(it, t.Redone)}
        for undo in (it for it in count.own if isinstance(it, t.Undone)):
            voided = rolls(count.events[: undo.seq - 1]) - rolls(count.events[: undo.seq])
            undos[count.game, undo.dice].append((1, True, 0) if undo.seq in redone else (1, False, voided))
    expected = {key: map(sum, zip(*of, strict=True)) for key, of in undos.items()}
    check(answers["undos"], "ruleset dice", "undos redone rolls_voided", expected)


def disputes_in(counts):
    for count in counts:
        verdicts = {it.dispute: it.verdict for it in count.events if isinstance(it, t.Ruled)}
        yield from ((count, it, verdicts.get(it.dispute)) for it in count.own if isinstance(it, t.Disputed))


def test_disputes(answers, counts):
    expected = Counter((count.game, verdict or "open") for count, _, verdict in disputes_in(counts))
    check(answers["disputes"], "ruleset verdict", "disputes", {key: [n] for key, n in expected.items()})


def test_rules(answers, counts):
    def cited(count, dispute):
        if not dispute.disputed_contest:
            return {"free roll"}
        contest = count.events[int(dispute.disputed_contest) - 1]
        marks = {mark.combatant: mark for mark in reversed(contest.marks)}.values()
        blows = [it for it in count.events if isinstance(it, p.Hurt) and it.contest == str(contest.seq)]
        terms = [it for mark in marks for it in mark.modifiers] + [it for blow in blows for it in blow.terms]
        return {it.rule for it in (contest, *blows, *terms)}

    verdicts = defaultdict(list)
    for count, dispute, verdict in disputes_in(counts):
        for rule in cited(count, dispute):
            verdicts[count.game, rule].append(verdict)
    expected = {
        key: (len(of), len(of) - of.count(None), sum(map(of.count, ("upheld", "corrected", "undone"))))
        for key, of in verdicts.items()
    }
    check(answers["rules"], "ruleset rule", "disputes ruled overturned", expected)
    assert all(it["title"] for it in answers["rules"])


def test_dice_and_rollers(answers, counts):
    dice, rollers = defaultdict(Counter), defaultdict(Counter)
    for roll in every(counts, "rolls"):
        for sides, face in zip(roll.event.dice, roll.event.faces, strict=True):
            dice[roll.event.source, sides][face] += 1
            if roll.event.source == "table":
                rollers[identity(roll.who), sides][face] += 1

    def tested(thrown):
        for key, faces in thrown.items():
            fair = faces.total() / key[1]
            yield key, (faces.total(), sum((faces[n] - fair) ** 2 / fair for n in range(1, key[1] + 1)))

    check(answers["dice"], "source sides", "throws chi_square", dict(tested(dice)))
    check(by_identity(answers["rollers"]), "who sides", "throws chi_square", dict(tested(rollers)))


def test_every_interval_holds_its_figure(answers):
    figures = [
        (
            it[name],
            it[name.replace("_low", "_rate" if "dealt" not in name else "_mean")],
            it[f"{name[:-3]}high"],
        )
        for records in answers.values()
        for it in records
        for name in it
        if name.endswith("_low") and it[name] is not None
    ]
    assert len(figures) > 100
    assert all(low <= value <= high and low < high for low, value, high in figures)


def test_the_guides_query_on_damage(tables, counts):
    taken = Counter()
    for blow in every(counts, "blows"):
        taken[identity(blow.who)] += blow.amount
    assert [amount for _, amount in sql(tables, QUERIES[0])] == [amount for _, amount in taken.most_common(3)]


def test_the_guides_query_on_modifiers_counts_ripostes(tables, counts):
    def rules(it):
        return {(it.game, modifier.rule) for modifier in it.mark.modifiers}

    expected = {key: (len(of), hit_rate(of)) for key, of in grouped(every(counts, "attempts"), rules).items()}
    check(stats(tables, "--sql", QUERIES[1]), "ruleset rule", "attempts hit_rate", expected)


def test_the_guides_query_on_free_rolls(tables, counts):
    free = [it.event for it in every(counts, "rolls") if isinstance(it.event, FreeRolled)]
    expected = {
        key: (len(of), mean(it.total for it in of))
        for key, of in grouped(free, lambda it: [(it.label, it.expression)]).items()
    }
    check(stats(tables, "--sql", QUERIES[2]), "label expression", "rolls mean", expected)


def test_the_guides_query_on_effects(tables, counts):
    dealt = Counter()
    for count in counts:
        own = {(it.event.combatant, it.event.effect.name): it.event.seq for it in reversed(count.effects)}
        for it in standing(count.events):
            if isinstance(it, p.Hurt) and it.seq > own.get((it.combatant, it.effect), it.seq):
                dealt[it.effect] += it.amount
    times = Counter(it.event.effect.name for it in every(counts, "effects"))
    expected = {(name,): (n, dealt[name]) for name, n in times.items()}
    check(stats(tables, "--sql", QUERIES[3]), "effect", "times damage", expected)
    assert dealt["burning"] > 0
    assert len(QUERIES) == 4, "A new query needs a test."


def test_the_guides_query_on_parquet_files(tables, counts, monkeypatch):
    [query] = re.findall(r'duckdb.sql\("""(.*?)"""', GUIDE, re.DOTALL)
    monkeypatch.chdir(tables.parent)
    with duckdb.connect() as connection:
        found = dict(connection.sql(query).fetchall())
    assert found == Counter(it.attempt.outcome for it in every(counts, "attempts"))
