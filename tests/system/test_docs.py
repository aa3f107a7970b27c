"""The manual's links, anchors and paths all lead somewhere."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support.service import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")])
FOLDERS = "bench|clashlog|clients|deploy|docs|events|examples|games|projections|rules|service|tests"
SOURCE_PATH = re.compile(rf"(?<![\w/.-])(?:{FOLDERS})/[\w/.-]*(?:\.(?:py|lua|md|js|toml|yaml)\b|/(?=`))")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links_in(page):
    parts = (part for token in tokens_of(page) for part in token.children or ())
    return [link for part in parts if (link := part.attrs.get("href") or part.attrs.get("src"))]


def anchors_in(page):
    """The headings' anchors, as GitHub makes them."""
    tokens, anchors = tokens_of(page), []
    for at in (at for at, token in enumerate(tokens) if token.type == "heading_open"):
        title = "".join(part.content for part in tokens[at + 1].children)
        anchors.append(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-"))
    return {f"{it}-{n}" if (n := anchors[:at].count(it)) else it for at, it in enumerate(anchors)}


def target_of(page, link):
    path = unquote(urlsplit(link).path)
    return (page.parent / path).resolve() if path else page


def leads_somewhere(page, link):
    target, anchor = target_of(page, link), unquote(urlsplit(link).fragment)
    return target.exists() and (not anchor or anchor in anchors_in(target))


@each_page
def test_every_link_within_the_project_leads_to_a_file_and_a_heading(page):
    links = [link for link in links_in(page) if not urlsplit(link).scheme]
    assert [link for link in links if not leads_somewhere(page, link)] == []


@each_page
def test_every_path_that_a_page_names_exists(page):
    paths = SOURCE_PATH.findall(page.read_text("utf-8"))
    assert [it for it in paths if not any(ROOT.glob(it)) and not any(ROOT.glob(f"*/{it}"))] == []


def test_another_page_links_to_each_page_of_the_manual():
    linked = {
        target for page in PAGES for link in links_in(page) if (target := target_of(page, link)) != page
    }
    assert [page.name for page in ROOT.glob("docs/**/*.md") if page not in linked] == []
