"""HTML pages that stand alone, with no script and nothing fetched. They are trees, so text stays text."""

from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, tostring

from service.runtime.terminal import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def new_page(title: str, css: str) -> tuple[Element, Element]:
    """A page with the common style and then `css`, and its empty `main`."""
    page = Element("html", lang="en")
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    add(head, "title", text=title)
    SubElement(head, "style").text = files(__package__).joinpath("html.css").read_text("utf-8") + css
    return page, add(add(page, "body"), "main")


def add(parent: Element, tag: str, classes: str = "", text: str | None = None, **attributes: str) -> Element:
    """Append an element to `parent`, and return it."""
    element = SubElement(parent, tag, attributes | ({"class": classes} if classes else {}))
    element.text = text and printable(text)
    return element


def document(page: Element) -> str:
    """The page as the text of a file."""
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"
