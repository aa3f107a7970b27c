// Closing a fight for good.

import { useDraft } from "../../shared/model/draft.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { counted } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Table } from "../../shared/model/table.js" */

/** @param {{ table: Table }} props other props go to the button */
export function CloseButton({ table, ...attributes }) {
  const dialog = (/** @type {() => void} */ close) => html`<${CloseDialog} table=${table} onClose=${close} />`;
  return html`<${DialogButton} label="Close the fight" ...${attributes}>${dialog}<//>`;
}

/** @param {{ table: Table, onClose: () => void }} props */
export function CloseDialog({ table, onClose }) {
  const { winner, open_dispute_count: disputes } = table.state;
  const draft = useDraft(`${table.id}/close`, { winner: winner ?? "", reason: "" });
  const sides = [...(winner ? [] : [["", "Nobody"]]), ...table.sides.map((side) => [side, side])];
  async function send() {
    await table.combat.close({ winner: draft.value.winner || undefined, reason: draft.value.reason });
    draft.clear();
  }
  const form = { title: "Close the fight", verb: "Close for good", done: "The fight is closed." };
  return html`<${FormDialog} ...${form} danger onSend=${send} onClose=${onClose}>
    <p class="hint">This cannot be undone. It reveals the dice seed, so that every roll can be checked.</p>
    ${
      disputes > 0 &&
      html`<p class="problem">${counted(disputes, "dispute")} still open. After closing, no ruling can change play.</p>`
    }
    <${SelectField} label="Winner" choices=${sides} ...${draft.field("winner")} />
    <${TextField} label="Reason" help="Optional." ...${draft.field("reason")} />
  <//>`;
}
