"""`clashlog stats --report`: the ready answers as one page of charts, to show the group."""

from collections import Counter
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any
from xml.etree.ElementTree import Element

from events.refusal import Refusal
from projections.analytics.fairness import fairness
from projections.audit.story import words
from projections.game import projection_of
from service.analytics.answers import ANSWERS, face_counts
from service.analytics.database import Database, Records
from service.analytics.report import charts
from service.analytics.report.charts import Cell, Line
from service.runtime.html import add, document, new_page

Record = dict[str, Any]

_MATRIX_SIDE = 8
_MAX_DICE = 6
_FEW_FIGHTS = 5
_FEW_ATTEMPTS = 5
_VERDICTS = {
    "fair": "Nothing amiss.",
    "suspect": "Suspect: a fair die is this uneven less than once in 1,000.",
    "too_few": "Too few to judge.",
}
_METHOD = (
    "The range beside a rate is its 95% interval, counted by fights and not by rolls. "
    "Where two ranges overlap widely, the gap between them may well be chance. "
    "A fight and its forks count as one."
)


def render(database: Database, answers: dict[str, Records], limit: int, notes: list[str]) -> str:
    """All the ready `answers` as a page. A chart has at most `limit` lines, and the footer has `notes`."""
    return _Report(database, answers, limit).render(notes)


class _Report:
    def __init__(self, database: Database, answers: dict[str, Records], limit: int) -> None:
        self._database, self._answers, self._limit = database, answers, limit
        self._dice = face_counts(database)
        fighters = self._answers["fighters"]
        # Nameless foes are many, and would take every honour from the party.
        self._heroes = _labelled([it for it in fighters if it["played"]] or fighters)

    def render(self, notes: list[str]) -> str:
        games, campaigns = self._answers["combats"], self._answers["campaigns"]
        title = campaigns[0]["campaign"] if self._is_one_campaign(campaigns) else "The fights so far"
        page, main = new_page(title, files(__name__).joinpath("report.css").read_text("utf-8"))
        header = add(main, "header")
        add(header, "h1", text=title)
        add(header, "p", "quiet", self._subtitle(games) if games else "There is no fight to report on.")
        if games:
            self._totals(add(main, "dl", "totals"))
            add(main, "p", "method quiet", _METHOD)
        chapters = [
            self._honours(),
            self._standings("The players", self._answers["players"], "player"),
            self._standings("The party" if len(campaigns) == 1 else "The campaigns", campaigns, "campaign"),
            self._fighters(),
            *self._games([it["ruleset"] for it in games]),
            self._disputes(),
            self._dice_chapter(),
        ]
        main.extend(chapter for chapter in chapters if len(chapter[-1]))
        footer = add(main, "footer", "quiet")
        for note in (*notes, "Made by clashlog stats."):
            add(footer, "p", text=note)
        return document(page)

    def _is_one_campaign(self, campaigns: Records) -> bool:
        others = self._database.query("FROM combats ANTI JOIN all_campaign_fights USING (combat) LIMIT 1")[1]
        return len(campaigns) == 1 and not others

    def _subtitle(self, games: Records) -> str:
        [days] = self._database.query("SELECT min(opened_at)::DATE, max(updated_at)::DATE FROM combats")[1]
        span = " to ".join(dict.fromkeys(f"{day.day} {day:%B %Y}" for day in days))
        return f"{', '.join(_title_of(it['ruleset']) for it in games)} · {span}"

    def _totals(self, tiles: Element) -> None:
        [(fights, contests, damage)] = self._database.query("""
            SELECT (SELECT count(DISTINCT family) FROM combats JOIN families USING (combat)),
                   (SELECT count(*) FROM contests),
                   (SELECT coalesce(sum(amount), 0) FROM damage WHERE cause = 'blow')
        """)[1]
        thrown = sum(map(sum, self._dice.values()))
        totals = {"Fights": fights, "Contests": contests, "Dice thrown": thrown, "Damage dealt": damage}
        for label, total in totals.items():
            tile = add(tiles, "div")
            add(tile, "dt", "quiet", label)
            add(tile, "dd", text=f"{total:,}")

    def _honours(self) -> Element:
        chapter, cards = _chapter("Honours", "honours")
        honours: list[tuple[str, Callable[[Record], float], Callable[[Record], str]]] = [
            ("Most damage", lambda it: it["dealt"], lambda it: f"{it['dealt']:,} dealt"),
            (
                "Hardest blow",
                lambda it: it["hardest_blow"] or 0,
                lambda it: f"{it['hardest_blow']:,} at once",
            ),
            ("Most battered", lambda it: it["suffered"], lambda it: f"{it['suffered']:,} damage taken"),
            (
                "Most wins",
                lambda it: it["won"],
                lambda it: f"{it['won']:,} of {_count(it['fights'], 'fight')}",
            ),
            ("Most criticals", lambda it: it["criticals"], lambda it: _count(it["criticals"], "critical")),
            ("Most fumbles", lambda it: it["fumbles"], lambda it: _count(it["fumbles"], "fumble")),
            ("Darling of the dice", lambda it: it["z"] or 0, _luck_in_words),
            ("Cursed by the dice", lambda it: -(it["z"] or 0), _luck_in_words),
        ]
        for title, score, feat in honours:
            best = max(map(score, self._heroes), default=0)
            if best > 0:
                holders = [it for it in self._heroes if score(it) == best]
                card = add(cards, "div")
                add(card, "h3", text=title)
                add(card, "bdi", text=holders[0]["label"])
                add(card, "p", "quiet", feat(holders[0]))
                if len(holders) > 1:
                    tied = holders[1]["label"] if len(holders) == 2 else f"{len(holders) - 1:,} others"
                    add(card, "p", "quiet", f"Tied with {tied}")
        return chapter

    def _chart(
        self,
        parent: Element,
        draw: Callable[[Element, list[Line], str], None],
        lines: list[Line],
        title: str,
        axis: str,
        explanation: str | None,
    ) -> None:
        """Chart the first of these lines, the greatest on top. With none there is no chart."""
        if lines:
            frame = charts.figure(parent, title, explanation or "")
            draw(frame, sorted(lines[: self._limit], key=lambda line: -line.value), axis)
            if len(lines) > self._limit:
                add(frame, "p", "more quiet", f"And {len(lines) - self._limit:,} more, not shown.")

    def _luck(self, parent: Element, records: Records, name: str) -> None:
        lines = [
            Line(
                it[name],
                _count(it["contests"], "contest"),
                it["luck"],
                _signed(it["luck"]),
                -it["margin"],
                it["margin"],
            )
            for it in records
            if it["margin"]
        ]
        explanation = (
            "Hits landed beyond the exact odds, less hits taken beyond them. Skill is allowed for. "
            "Fair dice stay in the grey band 19 times in 20."
        )
        self._chart(parent, charts.deviations, lines, "Luck", "hits, against the odds", explanation)

    def _standings(self, title: str, records: Records, name: str) -> Element:
        chapter, figures = _chapter(title)
        wins = [
            _rate(it[name], _of(it["won"], it["fights"], "fight"), it, "win")
            for it in records
            if it["fights"]
        ]
        self._chart(figures, charts.rates, wins, "Fights won", "share won", ANSWERS["players"].caveat)
        self._luck(figures, records, name)
        return chapter

    def _fighters(self) -> Element:
        chapter, figures = _chapter("The fighters")
        dealt = [
            Line(it["label"], f"took {it['suffered']:,}", it["dealt"], f"{it['dealt']:,}")
            for it in self._heroes
            if it["dealt"] or it["suffered"]
        ]
        self._chart(figures, charts.bars, dealt, "Damage dealt", "damage", "By blows, over all their fights.")
        self._luck(figures, sorted(self._heroes, key=lambda it: -it["contests"]), "label")
        return chapter

    def _games(self, rulesets: list[str]) -> Iterator[Element]:
        answers = [self._answers[name] for name in ("maneuvers", "matchups", "initiative")]
        for ruleset in rulesets:
            maneuvers, matchups, initiative = (
                [it for it in of if it["ruleset"] == ruleset] for of in answers
            )
            chapter, figures = _chapter(f"Tactics in {_title_of(ruleset)}")
            self._maneuvers(figures, maneuvers)
            lines = [
                _rate(f"The side that {it['side_that']}", _of(it["won"], it["fights"], "fight"), it, "win")
                for it in initiative
            ]
            answer = ANSWERS["initiative"]
            self._chart(figures, charts.rates, lines, answer.title, "share won", answer.caveat)
            _matchups(figures, matchups)
            yield chapter

    def _maneuvers(self, figures: Element, maneuvers: Records) -> None:
        uses = [
            Line(words(it["maneuver"]), f"in {_count(it['fights'], 'fight')}", it["uses"], f"{it['uses']:,}")
            for it in maneuvers
        ]
        self._chart(figures, charts.bars, uses, "Favourites", "times declared", "What was chosen most often.")
        hits = [
            _rate(
                words(it["maneuver"]),
                f"{it['attempts']:,} tried, {it['dealt_per_use']:.1f} damage a use",
                it,
                "hit",
            )
            for it in maneuvers
            if it["attempts"] >= _FEW_ATTEMPTS
        ]
        explanation = f"Of what was tried at least {_FEW_ATTEMPTS} times. {ANSWERS['maneuvers'].caveat}"
        self._chart(figures, charts.rates, hits, "What lands", "share that hit", explanation)

    def _disputes(self) -> Element:
        chapter, figures = _chapter("Arguments")
        answer = ANSWERS["rules"]
        lines = [
            _rate(
                it["title"] or it["rule"],
                f"{_title_of(it['ruleset'])} {it['rule'] or 'round'}: "
                + _of(it["overturned"], it["ruled"], "ruling"),
                it,
                "overturn",
            )
            for it in self._answers["rules"]
            if it["ruled"]
        ]
        self._chart(figures, charts.rates, lines, answer.title, "share overturned", answer.caveat)
        return chapter

    def _dice_chapter(self) -> Element:
        chapter, figures = _chapter("The dice")
        tested = [(source, counts, fairness(counts)) for (source, _), counts in self._dice.items()]
        tested.sort(key=lambda it: (it[2].verdict != "suspect", -it[2].throws))
        for source, counts, found in tested[:_MAX_DICE]:
            explanation = f"{_count(found.throws, 'throw')}. {_VERDICTS[found.verdict]}"
            charts.histogram(charts.figure(figures, f"The {source}'s d{len(counts)}", explanation), counts)
        return chapter


def _chapter(title: str, layout: str = "figures") -> tuple[Element, Element]:
    """A chapter, and the place for its contents."""
    chapter = Element("section")
    add(chapter, "h2", text=title)
    return chapter, add(chapter, "div", layout)


def _matchups(figures: Element, matchups: Records) -> None:
    """The matrix of the commonest choices on each side."""
    rows, columns = _commonest(matchups, "maneuver"), _commonest(matchups, "against")
    cells = {
        (words(it["maneuver"]), words(it["against"])): Cell(
            it["hit_rate"], _interval(it, "hit"), f"{it['attempts']:,} tried", it["fights"] < _FEW_FIGHTS
        )
        for it in matchups
        if it["maneuver"] in rows and it["against"] in columns
    }
    if cells:
        explanation = (
            "How often an attempt hit, by the attacker's choice (a row) and his foe's (a column). "
            "“Elsewhere” is a choice that was aimed at someone else. "
            f"A cell from fewer than {_FEW_FIGHTS} fights is not shaded. {ANSWERS['matchups'].caveat}"
        )
        frame = charts.figure(figures, "Choice against choice", explanation)
        frame.set("class", "whole")
        charts.matrix(frame, cells, "attacker")


def _commonest(matchups: Records, side: str) -> set[str]:
    attempts = Counter[str]()
    for it in matchups:
        attempts[it[side]] += it["attempts"]
    return {choice for choice, _ in attempts.most_common(_MATRIX_SIDE)}


def _labelled(fighters: Records) -> Records:
    """The fighters, each with a `label` that tells namesakes apart."""
    names = Counter(it["name"] for it in fighters)
    for it in fighters:
        detail = names[it["name"]] > 1 and (it["campaign"] or it["external_id"])
        it["label"] = f"{it['name']} ({detail})" if detail else it["name"]
    return fighters


def _title_of(ruleset: str) -> str:
    try:
        return projection_of(ruleset).book.title
    except Refusal:  # tables may be read where their game is not installed
        return ruleset


def _rate(label: str, sample: str, record: Record, stem: str) -> Line:
    rate = record[f"{stem}_rate"]
    low, high = record[f"{stem}_low"], record[f"{stem}_high"]
    return Line(label, sample, rate, f"{rate:.0%}", low, high, _interval(record, stem))


def _interval(record: Record, stem: str) -> str:
    return f"{100 * record[f'{stem}_low']:.0f}–{record[f'{stem}_high']:.0%}"


def _luck_in_words(fighter: Record) -> str:
    finding = (
        "more than chance usually gives" if abs(fighter["luck"]) > fighter["margin"] else "within chance"
    )
    return f"{_signed(fighter['luck'])} hits, {finding}"


def _signed(number: float) -> str:
    return f"{number:+z.1f}".replace("-", "−")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _of(part: int, whole: int, noun: str) -> str:
    return f"{part:,} of {_count(whole, noun)}"
