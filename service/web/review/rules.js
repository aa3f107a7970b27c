// A rule, wherever one is cited: its id is a button that opens its text.

import { badge, button, h } from "../ui/dom.js";
import { dialog } from "../ui/forms.js";
import { title } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Ruleset } from "../types.js" */

const ORIGINS = { book: "From the book", parent: "From the parent game", ruling: "Our ruling" };

/** @param {Ruleset["rules"][number]} rule */
export function ruleText({ origin, term, text, rulings = [] }) {
  return [
    h(
      "div",
      { class: "row" },
      badge(ORIGINS[origin], origin === "book" ? "good" : "warn"),
      term && h("small", {}, term),
    ),
    h("p", {}, text),
    ...rulings.map((ruling) => h("p", { class: "hint" }, `Ruling: ${ruling}`)),
  ];
}

/**
 * @param {Table} table
 * @param {string} id
 */
export function cite(table, id) {
  const rule = table.rule(id);
  if (!rule) return h("span", { class: "cite" }, id);
  const open = () => dialog(`${id} ${title(rule.title)}`, h("div", { class: "stack" }, ruleText(rule)));
  return button(id, open, { class: "cite", title: rule.text, "aria-label": `Rule ${id}` });
}
