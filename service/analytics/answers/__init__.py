"""The ready answers of `clashlog stats`. Each has its query in `sql/`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from typing import Any

from msgspec import Struct, structs

from events.refusal import Refusal
from projections.analytics.fairness import fairness
from projections.game import rules_of
from service.analytics.answers.intervals import mean_of, rate_of
from service.analytics.database import Database, Records

# A query gives each of these columns as a pair of sums for each fight, which its interval needs.
_ESTIMATES = {"hit_rate": rate_of, "win_rate": rate_of, "overturn_rate": rate_of, "dealt_mean": mean_of}


class Answer(Struct, frozen=True):
    """A ready answer: its title, the function that finds its rows, and what they do and do not show."""

    title: str
    find: Callable[[Database], Records]
    caveat: str | None = None


def _text_of(query: str) -> str:
    return files(__name__).joinpath("sql", f"{query}.sql").read_text("utf-8")


def _records(query: str, database: Database) -> Records:
    sql = _text_of(query).format(luck_of_members=_text_of("luck_of_members"))
    return [dict(_with_intervals(record)) for record in database.records(sql)]


def _with_intervals(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if name in _ESTIMATES:
            stem = name.rpartition("_")[0]
            yield from zip((name, f"{stem}_low", f"{stem}_high"), _ESTIMATES[name](value or ()), strict=True)
        else:
            yield name, value


def _rules(database: Database) -> Records:
    return [it | {"title": _title_of(it["ruleset"], it["rule"])} for it in _records("rules", database)]


def _title_of(ruleset: str, rule: str | None) -> str | None:
    if rule is None:
        return "a whole round"
    try:
        return rules_of(ruleset)[rule].title
    except (Refusal, KeyError):  # tables may be read where their game is not installed
        return None


def face_counts(
    database: Database, by: str = "source", only: str = "true"
) -> dict[tuple[Any, ...], list[int]]:
    """How often each face came up, for each size of die and each value of the columns in `by`."""
    dice: defaultdict[tuple[Any, ...], Counter[int]] = defaultdict(Counter)
    for *group, face, count in database.query(_text_of("faces").format(by=by, only=only))[1]:
        dice[tuple(group)][face] = count
    return {group: [faces[face] for face in range(1, group[-1] + 1)] for group, faces in dice.items()}


def _dice(database: Database) -> Records:
    counted = face_counts(database).items()
    return _by_fairness([({"source": source}, counts) for (source, _), counts in counted])


def _rollers(database: Database) -> Records:
    counted = face_counts(database, "name, external_id, identity", "source = 'table'").items()
    return _by_fairness([({"name": name, "external_id": id}, counts) for (name, id, *_), counts in counted])


def _by_fairness(dice: list[tuple[dict[str, Any], list[int]]]) -> Records:
    """A fairness test of each die's counts, the least likely first."""
    records = [die | {"sides": len(counts)} | structs.asdict(fairness(counts)) for die, counts in dice]
    return sorted(records, key=lambda record: (record["p_value"] is None, record["p_value"]))


def _sql(query: str) -> Callable[[Database], Records]:
    return partial(_records, query)


_CHOSEN = "Fighters choose what suits them, so a gap between rows is not all the choice's doing."
_WINS = (
    "A fight is one trial of winning, however many rolls it had. Wins also show who was matched with whom."
)

ANSWERS = {
    "combats": Answer("Combats", _sql("combats")),
    "hits": Answer("Hit and critical rates, against the exact odds", _sql("hits")),
    "maneuvers": Answer("Maneuvers: use and payoff", _sql("maneuvers"), _CHOSEN),
    "matchups": Answer("Maneuvers and stances, against what the foe chose", _sql("matchups"), _CHOSEN),
    "damage": Answer("Damage by fighter and weapon", _sql("damage")),
    "luck": Answer(
        "Luck, in attack and defence",
        _sql("luck"),
        "Luck is hits landed beyond the odds, less hits taken beyond them. "
        "With fair dice, about 1 in 20 is outside the margin.",
    ),
    "fighters": Answer("Results and feats by fighter", _sql("fighters"), _WINS),
    "players": Answer("Results and luck by player", _sql("players"), _WINS),
    "campaigns": Answer("Results and luck by campaign", _sql("campaigns"), _WINS),
    "initiative": Answer(
        "What acting first is worth",
        _sql("initiative"),
        "The quicker or larger side tends to act first, and may have won anyway. "
        "Who threw the higher initiative dice is pure chance, so only that row shows what initiative causes.",
    ),
    "undos": Answer("Undos", _sql("undos")),
    "disputes": Answer("Disputes", _sql("disputes")),
    "rules": Answer(
        "Rules disputed and overturned",
        _rules,
        "A dispute counts for every rule that its contest cites, and does not say which was at fault. "
        "An objection that was upheld counts as overturned, even if play was left as it was.",
    ),
    "dice": Answer("Dice fairness", _dice),
    "rollers": Answer("Table dice, by who rolled them", _rollers),
}
