// Renaming and erasing a fight or a campaign, from a list or from within.

import { useDraft } from "../../shared/model/draft.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { TextField, Tick } from "../../shared/ui/fields.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { forgetPlace, isCampaign } from "../keyring.js";

/** @import { Clashlog } from "../../clashlog.js" */

/** @typedef {{ client: Clashlog, id: string, name: string, onDone?: () => void }} Subject a fight or a campaign */
/** @typedef {Subject & { onClose: () => void }} Asked */

/** @type {(client: Clashlog, id: string) => ReturnType<Clashlog["combat" | "campaign"]>} */
export const logAt = (client, id) => (isCampaign(id) ? client.campaign(id) : client.combat(id));

const nounFor = (/** @type {string} */ id) => (isCampaign(id) ? "campaign" : "fight");

/** @param {Subject} props others go to the button */
export const Rename = ({ client, id, name, onDone, ...attributes }) =>
  html`<${DialogButton} label="Rename" ...${attributes}>
    ${(/** @type {() => void} */ onClose) => html`<${Renaming} ...${{ client, id, name, onDone, onClose }} />`}
  <//>`;

/** @param {Subject} props others go to the button */
export const Erase = ({ client, id, name, onDone, ...attributes }) =>
  html`<${DialogButton} label="Erase" ...${attributes}>
    ${(/** @type {() => void} */ onClose) => html`<${Erasing} ...${{ client, id, name, onDone, onClose }} />`}
  <//>`;

/** @param {Asked} props */
function Renaming({ client, id, name, onDone, onClose }) {
  const draft = useDraft(`${id}/rename`, { name });
  async function send() {
    if (draft.value.name !== name) await logAt(client, id).request("PATCH", "", { body: draft.value });
    draft.clear();
    onDone?.();
  }
  return html`<${FormDialog} title="Rename the ${nounFor(id)}" verb="Rename" onSend=${send} sendsOnEnter onClose=${onClose}>
    <${TextField} label="Name" required ...${draft.field("name")} />
  <//>`;
}

/** @param {Asked} props */
function Erasing({ client, id, name, onDone, onClose }) {
  const [isMeant, setMeant] = useState(!isCampaign(id));
  async function send() {
    await logAt(client, id).request("DELETE", "");
    forgetPlace(id);
    onDone?.();
  }
  const dialog = { title: `Erase the ${nounFor(id)}`, verb: "Erase for good", done: `Erased ${name}.`, onClose };
  return html`<${FormDialog} ...${dialog} danger disabled=${!isMeant} onSend=${send}>
    <p><b>${name}</b> is erased for everyone, with its log and its links. This cannot be undone.</p>
    ${isCampaign(id)
      ? html`<${Tick} label="Erase its characters and all its fights too" value=${isMeant} onValue=${setMeant} />`
      : html`<p class="hint">A campaign's characters keep the wounds that they took in it.</p>`}
  <//>`;
}
