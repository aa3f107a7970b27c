// Going on without the answers of those whom the game master ticks.

import { askedOf } from "./prompts.js";
import { DialogButton, FormDialog } from "../ui/dialog.js";
import { Ticks } from "../ui/fields.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Table } from "../model/table.js" */

/** @param {{ table: Table }} props */
export function StopWaiting({ table }) {
  const dialog = (/** @type {() => void} */ close) => html`<${StopWaitingDialog} table=${table} onClose=${close} />`;
  return html`<${DialogButton} label="Stop waiting" disabled=${!table.state.prompts.length}>${dialog}<//>`;
}

/** @param {{ table: Table, onClose: () => void }} props */
function StopWaitingDialog({ table, onClose }) {
  const { prompts } = table.state;
  const [ticked, tick] = useState(prompts.length === 1 ? [prompts[0].id] : []);
  // Whoever answers while the dialog is open drops out of it, and nobody is ticked in his place.
  const chosen = prompts.filter(({ id }) => ticked.includes(id));
  const choices = prompts.map((prompt) => {
    const player = table.playerFor(prompt);
    return [prompt.id, `${table.nameOf(prompt.combatant)}${player ? ` (${player})` : ""}: ${askedOf(table, prompt)}`];
  });
  const send = () => table.combat.advance(chosen);
  return html`<${FormDialog} title="Stop waiting" verb="Go on" disabled=${!chosen.length} onSend=${send}
    onClose=${onClose}>
    <p class="hint">A declaration gets a defensive default, a roll gets the server's dice, and a claim is struck.</p>
    <div class="one-a-line"><${Ticks} label="Go on without" choices=${choices} value=${ticked} onValue=${tick} /></div>
    ${prompts.length > 2 &&
    html`<div><button type="button" onClick=${() => tick(prompts.map(({ id }) => id))}>Tick all</button></div>`}
  <//>`;
}
