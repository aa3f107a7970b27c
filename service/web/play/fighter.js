// One fighter up close: his effects and his sheet, and what the game master can do about him.

import { HealthBar, Marks, Traits } from "../../shared/play/fighter.js";
import { ActionButton } from "../../shared/ui/action.js";
import { Dialog, FormDialog } from "../../shared/ui/dialog.js";
import { html, useEffect, useState } from "../../shared/vendor/preact.js";
import { EditSheet } from "../setup/dialogs.js";
import { CorrectionDialog } from "./correction.js";
import { EffectDialog, EffectList } from "./effects.js";
import { SheetFacts } from "./sheet-facts.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Fighter } from "../../shared/types.js" */

/** @typedef {{ table: Table, fighter: Fighter, onClose: () => void }} Props */

/** The dialogs that this one leads to. Each takes its place. */
const ONWARD = {
  Correct: CorrectionDialog,
  "Add an effect": EffectDialog,
  "Edit the sheet": EditSheet,
  Remove: RemovalDialog,
};

/** @param {Props} props */
export function FighterDialog(props) {
  const { table, fighter, onClose } = props;
  const [onward, goOn] = useState(/** @type {keyof typeof ONWARD | null} */ (null));
  // A dialog that takes this one's place never saw the card that the focus must go back to.
  const [opener] = useState(/** @type {HTMLElement | null} */ (document.activeElement));
  useEffect(() => () => queueMicrotask(() => opener?.focus({ preventScroll: true })), []);
  if (onward) return html`<${ONWARD[onward]} ...${props} />`;
  const canChange = table.rules && !table.state.locked;
  const labels = /** @type {(keyof typeof ONWARD)[]} */ (Object.keys(ONWARD));
  const buttons = labels.map((label) => {
    // The focus must not start on a button that sends, such as an effect's End.
    const lead = label === "Correct" && { class: "primary", autofocus: true };
    return html`<button type="button" onClick=${() => goOn(label)} ...${lead}>${label}</button>`;
  });
  return html`<${Dialog} title=${table.nameOf(fighter.id)} onClose=${onClose}>
    <div class="stack">
      <${HealthBar} fighter=${fighter} />
      <${Traits} table=${table} fighter=${fighter} />
      <${Marks} table=${table} fighter=${{ ...fighter, effects: [] }} />
      <${EffectList} table=${table} fighter=${fighter} canEnd=${canChange} />
      ${
        canChange &&
        html`<div class="actions">
        ${buttons}
        <${Handovers} ...${props} />
      </div>`
      }
      ${table.rules && !canChange &&
      html`<p class="hint">Nothing can be changed until this phase's dice and claims are in.</p>`}
      ${
        fighter.sheet
          ? html`<${SheetFacts} fields=${table.ruleset.forms.sheet} sheet=${fighter.sheet} />`
          : html`<p class="hint">Only this fighter's own side sees the sheet.</p>`
      }
    </div>
  <//>`;
}

/**
 * Who plays him and who rolls for him, each changed at one press.
 *
 * @param {Props} props
 */
function Handovers({ table, fighter: { id, bot, dice } }) {
  /** @type {(label: string, change: object, reason: string) => unknown} */
  function button(label, change, reason) {
    const send = () => table.combat.correct({ combatant: id, ...change, reason });
    return html`<${ActionButton} onPress=${send} done=${reason}>${label}<//>`;
  }
  return [
    bot
      ? button("Take back from the bot", { bot: null }, "Taken back from the bot.")
      : button("Hand to a bot", { bot: "sensible" }, "Handed to a bot."),
    dice === "table"
      ? button("Use the server's dice", { dice: "server" }, "The server rolls from now on.")
      : button("Use real dice", { dice: "table" }, "Real dice from now on."),
  ];
}

/** @param {Props} props */
function RemovalDialog({ table, fighter: { id }, onClose }) {
  const name = table.nameOf(id);
  const send = () => table.combat.command(`combatants/${encodeURIComponent(id)}`, undefined, { method: "DELETE" });
  return html`<${FormDialog} title="Remove ${name}" verb="Remove" danger onSend=${send} onClose=${onClose}
    done="${name} has left the fight.">
    <p>${name} leaves the fight. An undo takes this back.</p>
  <//>`;
}
