// A rule, wherever one is cited: its number is a button that opens its text.

import { Dialog, DialogButton } from "../../shared/ui/dialog.js";
import { inPlainWords } from "../../shared/ui/explain.js";
import { Badge } from "../../shared/ui/parts.js";
import { title } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Table } from "../../shared/model/table.js" */

const ORIGINS = { book: "From the book", parent: "From the parent game", ruling: "Our ruling" };

/** @param {{ table: Table, id: string }} props */
export function Cite({ table, id }) {
  const rule = table.rule(id);
  if (!rule) return null;
  const { origin, term, text, rulings = [] } = rule;
  const dialog = (/** @type {() => void} */ close) =>
    html`<${Dialog} title="${id} ${title(rule.title)}" onClose=${close}>
      <div class="stack">
        <div class="row">
          <${Badge} tone=${origin === "book" ? "good" : "warn"}>${ORIGINS[origin]}<//>${term && html`<small>${term}</small>`}
        </div>
        <p>${inPlainWords(text)}</p>
        ${rulings.map((ruling) => html`<p class="hint">Ruling: ${inPlainWords(ruling)}</p>`)}
      </div>
    <//>`;
  return html`<${DialogButton} label=${id} class="cite" aria-label="Rule ${id}">${dialog}<//>`;
}
