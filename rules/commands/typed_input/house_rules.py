"""Checks the option `house_rules` against a game's book."""

from difflib import get_close_matches

from events.log.values import Json
from events.names import match_key, spelled_as
from events.refusal import Malformed
from projections.book import Book


def respelled_house_rules(book: Book, changes: Json) -> Json:
    """Changes to options, with each house rule under its id as the book spells it. Refuses any other id."""
    if not isinstance(typed := changes.get("house_rules"), dict):
        return changes
    return changes | {"house_rules": {_rule_id(book, str(id)): figure for id, figure in typed.items()}}


def _rule_id(book: Book, typed: str) -> str:
    titles = {rule.id: rule.title for rule in book.rules}
    id = spelled_as(typed, titles)
    if id in book.modifiers:
        return id
    fault = f"`{id}` ({titles[id]}) gives no modifier." if id in titles else f"There is no rule `{id}`."
    by_title = {titles.get(it, it): it for it in book.modifiers}
    hint = _closest(id, book.modifiers, by_title) if id not in titles else ""
    allowed = f"House rules can change {', '.join(book.modifiers) or 'nothing in this game'}."
    raise Malformed("unknown_rule", f"{fault}{hint} {allowed}", field=f"house_rules.{typed}")


def _closest(typed: str, ids: tuple[str, ...], by_title: dict[str, str]) -> str:
    """A "Did you mean" sentence with the id that is most like `typed`, or whose title is."""
    by_key = {match_key(word): id for word, id in (*by_title.items(), *zip(ids, ids, strict=True))}
    close = get_close_matches(match_key(typed), by_key, n=1)
    return f" Did you mean `{by_key[close[0]]}`?" if close else ""
