// A free roll that the game master or an opponent has asked for.

import { useDraft } from "../../model/draft.js";
import { ActionButton } from "../../ui/action.js";
import { TextField } from "../../ui/fields.js";
import { Form, InputError } from "../../ui/form.js";
import { words } from "../../ui/words.js";
import { html } from "../../vendor/preact.js";
import { subjectOf } from "../subject.js";

/** @import { RollPrompt } from "../../types.js" */
/** @import { Venue } from "./venue.js" */

/**
 * Faces that were typed as a list, since dice that explode have no fixed number. Undefined if none were.
 *
 * @param {string} typed
 */
export function facesIn(typed) {
  const faces = typed
    .split(/[\s,;+]+/)
    .filter(Boolean)
    .map(Number);
  if (!faces.every(Number.isInteger)) throw new InputError("Type what each die shows, such as 4 6 1.", "faces");
  return faces.length ? faces : undefined;
}

/** @param {{ venue: Venue, prompt: RollPrompt }} props */
export function RequestForm({ venue: { table, log, fighters, nameOf }, prompt }) {
  const { id, combatant, expression, label, against, needs, succeeds } = prompt;
  const draft = useDraft(`${log.id}/request/${subjectOf(prompt)}`, { faces: "", expression: expression ?? "" });
  const isByHand = expression && fighters.find((it) => it.id === combatant)?.dice === "table";
  const terms = [
    label && ` for “${label}”`,
    against && ` against ${nameOf(against)}`,
    needs && `, needing ${words(succeeds ?? "")} ${needs}`,
  ];
  async function send() {
    await log.freeRoll({ prompt: id, faces: facesIn(draft.value.faces), expression: draft.entered.expression });
    draft.clear();
  }
  const decline = () => log.request("POST", "roll-requests/decline", { body: { prompts: [id] } });
  return html`<${Form} onSend=${send} sendsOnEnter aria-label="Free roll for ${nameOf(combatant)}">
    <h2>${nameOf(combatant)} <small>${against ? "Opposed roll" : "Asked to roll"}</small></h2>
    <p>
      Roll <strong>${expression ?? "blind"}</strong>${terms.filter(Boolean).join("")}.
      ${prompt.blind && !table.isGm && html` <small>Only the game master will see the result.</small>`}
    </p>
    <div class="fields">
      ${against && expression && html`<${TextField} label="Your dice" required ...${draft.field("expression")} />`}
      ${isByHand &&
      html`<${TextField} label="Faces" help="Leave it empty, and the server rolls." ...${draft.field("faces")} />`}
    </div>
    <div class="actions">
      <button type="submit" class="primary">Roll</button>
      <${ActionButton} onPress=${decline}>Decline<//>
    </div>
  <//>`;
}
