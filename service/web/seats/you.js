// Who this browser is at the table, and how to take that elsewhere or end it.

import { DialogButton } from "../../shared/ui/dialog.js";
import { Panel } from "../../shared/ui/parts.js";
import { html } from "../../shared/vendor/preact.js";
import { issuerOf } from "../keyring.js";
import { SignOut } from "../lobby/sign-out.js";
import { OwnLink } from "./link.js";

/** @import { Clashlog } from "../../clashlog.js" */
/** @import { Sender } from "../../shared/model/sender.js" */

/** @param {{ table: { client: Clashlog, role: string, canWrite: boolean } }} props */
export function You({ table: { client, role, canWrite } }) {
  const { token } = /** @type {Sender} */ (client);
  const isLink = Boolean(issuerOf(token));
  const showing = (/** @type {() => void} */ close) =>
    html`<${OwnLink} token=${token} role=${role} onClose=${close} />`;
  const how = isLink
    ? "Your own link signs you in on another device."
    : `You came in with a key${canWrite ? "" : " that only reads"}.`;
  return html`<${Panel} title="You">
    <p>Signed in as <b>${role}</b>. <span class="hint">${how}</span></p>
    <div class="actions">${isLink && html`<${DialogButton} label="My own link">${showing}<//>`}<${SignOut} /></div>
  <//>`;
}
