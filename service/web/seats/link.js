// The dialogs that show a link with its QR code.

import { Unauthorized } from "../../clashlog.js";
import { Sender } from "../../shared/model/sender.js";
import { ActionButton } from "../../shared/ui/action.js";
import { Dialog } from "../../shared/ui/dialog.js";
import { TextField } from "../../shared/ui/fields.js";
import { copy } from "../../shared/ui/hand-over.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { Fold } from "../../shared/ui/parts.js";
import { html, useState } from "../../shared/vendor/preact.js";
import { keepSeats, seatToken } from "../keyring.js";

/** @import { Campaign, Combat } from "../../clashlog.js" */
/** @import { Schemas } from "../../shared/types.js" */

/**
 * The link for a token, or null if that no longer works. The service is asked each time, since another
 * browser may have replaced it.
 *
 * @param {string | undefined} token
 * @returns {Promise<Schemas["Invitation"] | null>}
 */
async function invitationFor(token) {
  if (!token) return null;
  const unlessReplaced = (/** @type {unknown} */ error) =>
    error instanceof Unauthorized ? null : Promise.reject(error);
  return new Sender(token).request("POST", "/v1/qr", { body: { token } }).catch(unlessReplaced);
}

/**
 * @param {object} props
 * @param {Combat | Campaign} props.log the one that issues the seat's token
 * @param {{ id: string, name: string }} props.seat
 * @param {number} props.seq the link is checked again when this changes
 * @param {() => void} props.onClose
 */
export function SeatLink({ log, seat, seq, onClose }) {
  const [token, setToken] = useState(() => seatToken(log.id, seat.id));
  const invitation = useLoad(() => invitationFor(token), [token], seq);
  async function reissue() {
    const issued = await log.reissueSeat(seat.id);
    keepSeats(log.id, [issued]);
    setToken(issued.token);
  }
  const replacing = (/** @type {string} */ kind) =>
    html`<p>A new link puts the old one out of use at once, and signs out whoever has it.</p>
      <div class="actions">
        <${ActionButton} class=${kind} onPress=${reissue} done="The old link no longer works.">Make a new link<//>
      </div>`;
  const drawn = (/** @type {Schemas["Invitation"] | null} */ found) =>
    found
      ? html`<${Invitation} invitation=${found} help="Whoever has it sits as ${seat.name}." />
          <${Fold} summary="Lost, or in the wrong hands?">${replacing("")}<//>`
      : html`<p>${token ? "This link has since been replaced" : "This link was made"} somewhere else, and Clashlog
            keeps no copy.</p>
          ${replacing("primary")}`;
  return html`<${Dialog} title="Link for ${seat.name}" onClose=${onClose}>
    <div class="stack"><${Loaded} from=${invitation}>${drawn}<//></div>
  <//>`;
}

/** @param {{ token: string, role: string, onClose: () => void }} props */
export function OwnLink({ token, role, onClose }) {
  const drawn = (/** @type {Schemas["Invitation"] | null} */ found) =>
    found
      ? html`<${Invitation} invitation=${found} help="Whoever has it is signed in as ${role}, so keep it to yourself." />`
      : html`<p>Your link no longer works.</p>`;
  return html`<${Dialog} title="Your own link" onClose=${onClose}>
    <div class="stack"><${Loaded} from=${useLoad(() => invitationFor(token), [token])}>${drawn}<//></div>
  <//>`;
}

/** @param {{ invitation: Schemas["Invitation"], help: string }} props */
function Invitation({ invitation: { link, image, local }, help }) {
  const select = (/** @type {{ currentTarget: HTMLInputElement }} */ event) => event.currentTarget.select();
  return html`<img class="qr" src=${image} alt="The link as a QR code" />
    <${TextField} label="Link" value=${link} help=${help} readonly onFocus=${select} />
    <${ActionButton} class="primary" onPress=${() => copy(link)} done="Copied.">Copy the link<//>
    ${local &&
    html`<p class="hint">
      This link works only on the computer that runs Clashlog. For phones on your network, start it
      with <code>--host 0.0.0.0 --public-url http://YOUR-ADDRESS:PORT</code>.
    </p>`}`;
}
