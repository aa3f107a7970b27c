// Taking play back to the start of a phase.

import { useDraft } from "../../shared/model/draft.js";
import { UNDO_DICE } from "../../shared/play/undo.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { SelectField, TextField } from "../../shared/ui/fields.js";
import { html, useState } from "../../shared/vendor/preact.js";

/** @import { Table } from "../../shared/model/table.js" */

/**
 * Says what an undo takes back.
 *
 * @type {(table: Table, back: string) => string}
 */
export const undoCost = ({ state: { round, phase } }, back) =>
  `Play goes back to ${back}. All that has happened since, up to round ${round}, phase ${phase}, is struck out.`;

/** @param {{ table: Table, round: number, phase: number, onClose: () => void }} props */
export function UndoToDialog({ table, round, phase, onClose }) {
  const where = `round ${round}, phase ${phase}`;
  const [{ seen, cost }] = useState({ seen: table.state.seq, cost: undoCost(table, `the start of ${where}`) });
  const draft = useDraft(`${table.id}/undo-to`, { reason: "", dice: /** @type {"keep" | "fresh"} */ ("keep") });
  async function send() {
    const { seq: to } = await table.combat.stateAt({ round, phase });
    await table.combat.undo({ ...draft.value, to, seen });
    draft.clear();
  }
  return html`<${FormDialog} title="Undo to ${where}" verb="Undo" danger onSend=${send} onClose=${onClose}
    done="Play is back at ${where}.">
    <p>${cost}</p>
    <${TextField} label="Reason" help="Optional. Players see it." maxlength="2000" ...${draft.field("reason")} />
    <${SelectField} label="Dice" choices=${UNDO_DICE} ...${draft.field("dice")} />
  <//>`;
}
