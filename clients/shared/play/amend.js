// Putting right a face of real dice that was mistyped a moment ago. Older rolls are amended in the review.

import { useDraft } from "../model/draft.js";
import { DialogButton, FormDialog } from "../ui/dialog.js";
import { DiceBoxes, TextField } from "../ui/fields.js";
import { warn } from "../ui/notices.js";
import { html } from "../vendor/preact.js";
import { wordFor } from "./describe.js";
import { facesIn } from "./rolls/request.js";

/** @import { Combat, Campaign } from "../../clashlog.js" */
/** @import { Table } from "../model/table.js" */
/** @import { Story } from "./story/load.js" */

/** @typedef {{ seq: number, dice: readonly number[], faces: readonly number[], expression?: string | null }} Roll */
/** @typedef {{ log: Combat | Campaign, roll: Roll, name: string }} Props `name` is such as "Astrid’s attack roll" */

const MAX_SHOWN = 4;

/**
 * The latest faces that were typed for the viewer's fighters, while their phase still waits for other dice.
 *
 * @param {{ table: Table, story: Story }} props
 */
export function EnteredDice({ table, story }) {
  const { locked, round, phase } = table.state;
  if (!locked || !table.canWrite || !table.isOpen) return null;
  const rolls = new Map(story.data?.events.flatMap((it) => (it.type === "rolled" ? [[it.seq, it]] : [])));
  /** @type {(roll: any) => boolean} */
  const wasTyped = (roll) => (roll?.source === "carried" ? wasTyped(rolls.get(roll.origin)) : roll?.source === "table");
  const rows = [...rolls.values()]
    .filter((it) => it.round === round && it.phase === phase && !it.voided)
    .filter((it) => table.fighter(it.combatant)?.yours && wasTyped(it))
    .slice(-MAX_SHOWN)
    .map((roll) => {
      const name = `${table.nameOf(roll.combatant)}’s ${wordFor(table.ruleset, roll.purpose)} roll`;
      return html`<li class="spread" key=${roll.seq}>
        <p>${name}: <strong>${roll.faces.join(", ")}</strong></p>
        <${AmendButton} log=${table.combat} roll=${roll} name=${name} />
      </li>`;
    });
  return rows.length ? html`<ul class="panel entered" aria-label="Dice entered">${rows}</ul>` : null;
}

/** @param {Props} props */
export function AmendButton(props) {
  const dialog = (/** @type {() => void} */ close) => html`<${AmendDialog} ...${props} onClose=${close} />`;
  return html`<${DialogButton} class="quiet link" label="Amend" aria-label="Amend ${props.name}">${dialog}<//>`;
}

/** @param {Props & { onClose: () => void }} props */
function AmendDialog({ log, roll, name, onClose }) {
  const draft = useDraft(`${log.id}/amend/${roll.seq}`, { faces: [...roll.faces], typed: roll.faces.join(" ") });
  async function send() {
    const faces = roll.expression ? facesIn(draft.value.typed) : draft.value.faces;
    const { stopped } = await log.request("POST", "amendments", { body: { roll: roll.seq, faces } });
    warn(stopped ? [stopped] : []);
    draft.clear();
  }
  const form = { title: `Amend ${name}`, verb: "Amend", done: "The roll is amended.", onSend: send, onClose };
  return html`<${FormDialog} sendsOnEnter ...${form}>
    <p class="hint">Enter what the dice really showed. All other dice stay, and the story keeps the old faces too.</p>
    ${
      roll.expression
        ? html`<${TextField} label="Faces" help=${roll.expression} required ...${draft.field("typed")} name="faces" />`
        : html`<${DiceBoxes} dice=${roll.dice} ...${draft.field("faces")} />`
    }
  <//>`;
}
