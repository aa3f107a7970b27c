"""The built-in queries of `clashlog stats`."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct, structs

from projections.analytics.fairness import fairness
from service.analytics.database import Database, Records


class Answer(Struct, frozen=True):
    """A built-in query: its title, and the function that finds its rows."""

    title: str
    find: Callable[[Database], Records]


def _sql(title: str, sql: str) -> Answer:
    return Answer(title, lambda database: database.records(sql))


_COMBATS = """
SELECT ruleset, count(*) AS combats, count(winner) AS won, avg(rounds) AS mean_rounds,
       count(*) FILTER (table_dice) AS with_table_dice, count(*) FILTER (bot) AS with_bots
FROM combats GROUP BY ALL ORDER BY ALL
"""

_HITS = """
SELECT ruleset, kind, count(*) AS attempts,
       avg(hit::INT) AS hit_rate, avg(p_hit) AS hit_odds,
       avg((outcome = 'critical')::INT) AS critical_rate, avg(p_critical) AS critical_odds,
       avg((outcome = 'fumble')::INT) AS fumble_rate
FROM attempts GROUP BY ALL ORDER BY attempts DESC, ruleset, kind
"""

# Maneuvers that are declared together share the credit for what came of the phase.
_MANEUVERS = """
WITH tried AS (SELECT declaration, count(*) AS n, sum(hit::INT) AS hits FROM attempts GROUP BY ALL),
dealt AS (SELECT dealer_declaration AS declaration, sum(amount) AS amount FROM damage GROUP BY ALL),
taken AS (SELECT declaration, sum(amount) AS amount FROM damage GROUP BY ALL),
used AS (SELECT DISTINCT ruleset, declaration, maneuver FROM declarations WHERE maneuver IS NOT NULL)
SELECT ruleset, maneuver, count(*) AS uses, sum(hits) / sum(n) AS hit_rate,
       avg(coalesce(dealt.amount, 0)) AS dealt_per_use, avg(coalesce(taken.amount, 0)) AS taken_per_use
FROM used
LEFT JOIN tried USING (declaration) LEFT JOIN dealt USING (declaration) LEFT JOIN taken USING (declaration)
GROUP BY ALL ORDER BY uses DESC, ruleset, maneuver
"""

_DAMAGE = """
SELECT ruleset, dealer_name AS name, dealer_external_id AS external_id, weapon, count(*) AS blows,
       sum(amount)::BIGINT AS damage, avg(amount) AS mean, max(amount) AS most
FROM damage WHERE cause = 'blow' GROUP BY ALL ORDER BY damage DESC, ruleset, name, external_id, weapon
"""

# A contest is worth +1 to whoever hits and -1 to whoever is hit; the variance is as in `figures`.
_LUCK = """
WITH fought AS (
    SELECT *, coalesce(riposte_hit, false) AS hit_back, coalesce(riposte_p_hit, 0) AS p_back FROM contests
    WHERE p_hit IS NOT NULL
), sides AS (
    SELECT name, external_id, hit, p_hit AS gain, hit_back AS hurt, p_back AS loss FROM fought
    UNION ALL
    SELECT defender_name, defender_external_id, hit_back, p_back, hit, p_hit FROM fought
)
SELECT name, external_id, count(*) AS contests, count(*) FILTER (hit) AS hits, sum(gain) AS expected_hits,
       count(*) FILTER (hurt) AS taken, sum(loss) AS expected_taken,
       (hits - expected_hits) - (taken - expected_taken) AS luck,
       luck / nullif(sqrt(sum(gain + loss - pow(gain - loss, 2))), 0) AS z
FROM sides GROUP BY name, external_id ORDER BY abs(round(z, 9)) DESC NULLS LAST, name, external_id
"""

_UNDOS = """
SELECT ruleset, dice, count(*) AS undos, count(DISTINCT combat) AS combats,
       count(*) FILTER (redone) AS redone, count(dispute) AS after_dispute,
       coalesce(sum(rolls_voided) FILTER (NOT redone), 0)::BIGINT AS rolls_voided
FROM undos GROUP BY ALL ORDER BY ALL
"""

_DISPUTES = """
SELECT ruleset, coalesce(verdict, 'open') AS verdict, count(*) AS disputes,
       median(epoch(ruled_at) - epoch(time)) AS median_seconds
FROM disputes GROUP BY ALL ORDER BY ALL
"""

# One throw can stand in many rows: carried over, rolled again by its key, amended, or shared with a fork.
_FACES = """
WITH throws AS (
    FROM rolls QUALIFY row_number() OVER (PARTITION BY throw ORDER BY voided, time DESC, seq DESC, key) = 1
), thrown AS (SELECT source, name, external_id, unnest(dice) AS sides, unnest(faces) AS face FROM throws)
SELECT {by}, sides, face, count(*) AS count FROM thrown WHERE {only} GROUP BY ALL ORDER BY ALL
"""


def _dice(database: Database, by: tuple[str, ...], only: str) -> Records:
    """A fairness test of each kind of die, grouped `by` these columns, the least likely first."""
    dice: defaultdict[tuple[Any, ...], Counter[int]] = defaultdict(Counter)
    for *die, face, count in database.query(_FACES.format(by=", ".join(by), only=only))[1]:
        dice[tuple(die)][face] = count
    records = [
        dict(zip((*by, "sides"), die, strict=True))
        | structs.asdict(fairness([faces[face] for face in range(1, die[-1] + 1)]))
        for die, faces in dice.items()
    ]
    return sorted(records, key=lambda record: (record["p_value"] is None, record["p_value"]))


ANSWERS = {
    "combats": _sql("Combats", _COMBATS),
    "hits": _sql("Hit and critical rates, against the exact odds", _HITS),
    "maneuvers": _sql("Maneuvers: use and payoff", _MANEUVERS),
    "damage": _sql("Damage by fighter and weapon", _DAMAGE),
    "luck": _sql("Luck, in attack and defence", _LUCK),
    "undos": _sql("Undos", _UNDOS),
    "disputes": _sql("Disputes", _DISPUTES),
    "dice": Answer("Dice fairness", partial(_dice, by=("source",), only="sides BETWEEN 1 AND 1000")),
    "rollers": Answer(
        "Table dice, by who rolled them",
        partial(_dice, by=("name", "external_id"), only="sides BETWEEN 1 AND 1000 AND source = 'table'"),
    ),
}
