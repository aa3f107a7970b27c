// The small pieces of layout that every screen uses.

import { html } from "../vendor/preact.js";

/** @import { Children } from "../vendor/preact.js" */

/** @param {{ tone?: "good" | "warn" | "bad" | "accent", children?: Children }} props */
export const Badge = ({ tone, children }) => html`<span class="badge ${tone ?? ""}">${children}</span>`;

/**
 * A region with a heading, and with `actions` beside that. Other props go to the element.
 *
 * @param {{ title: string, actions?: Children, class?: string, children?: Children }} props
 */
export const Panel = ({ title, actions, class: more = "", children, ...attributes }) =>
  html`<section class="panel ${more}" aria-label=${title} ...${attributes}>
    <div class="spread"><h2>${title}</h2>${actions && html`<div class="row">${actions}</div>`}</div>
    ${children}
  </section>`;

/**
 * What is out of the way until it is asked for.
 *
 * @param {{ summary: Children, children?: Children }} props
 */
export const Fold = ({ summary, children, ...attributes }) =>
  html`<details ...${attributes}><summary>${summary}</summary><div class="stack">${children}</div></details>`;

/**
 * A table, which scrolls sideways on a narrow screen.
 *
 * @param {{ label: string, heads: string[], rows: Children[][] }} props
 */
export const Grid = ({ label, heads, rows }) =>
  html`<div class="scrolls" role="group" aria-label=${label} tabindex="0">
    <table>
      <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
      <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>
  </div>`;
