// The fights and campaigns that this browser holds links to.

import { Missing, Unauthorized } from "../../clashlog.js";
import { Sender } from "../../shared/model/sender.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { useLoad } from "../../shared/ui/load.js";
import { Badge } from "../../shared/ui/parts.js";
import { html, useEffect, useMemo, useState } from "../../shared/vendor/preact.js";
import { forgetPlace, isCampaign, keepName, known, placeOf } from "../keyring.js";
import { FightStatus, PAGE, Row } from "./listing.js";
import { logAt } from "./upkeep.js";

/** @import { Known } from "../keyring.js" */

/** @param {{ sought: string }} props */
export function KeptLinks({ sought }) {
  const [kept, setKept] = useState(known);
  const [wanted, setWanted] = useState(PAGE);
  const reread = () => setKept(known());
  useEffect(() => {
    addEventListener("storage", reread);
    return () => removeEventListener("storage", reread);
  }, []);
  const found = Object.entries(kept)
    .reverse()
    .filter(([, { name }]) => name.toLowerCase().includes(sought.toLowerCase()));
  const none = sought ? `No link has “${sought}” in its name.` : "This browser holds no link.";
  if (!found.length) return html`<p class="hint">${none}</p>`;
  const rows = found
    .slice(0, wanted)
    .map(([id, entry]) => html`<${KeptRow} key=${entry.token} id=${id} entry=${entry} onChange=${reread} />`);
  return html`<ul class="rows">${rows}</ul>
    ${found.length > wanted && html`<button type="button" onClick=${() => setWanted(wanted + PAGE)}>Older links</button>`}`;
}

/** @param {{ id: string, entry: Known, onChange: () => void }} props */
function KeptRow({ id, entry, onChange }) {
  const client = useMemo(() => new Sender(entry.token), [entry.token]);
  async function read() {
    const state = await logAt(client, id).request("GET", "");
    keepName(id, state.name);
    return state;
  }
  const { data: state, error, reload } = useLoad(read, [client]);
  const isDead = error instanceof Unauthorized || error instanceof Missing;
  const name = state?.name ?? entry.name;
  useEffect(onChange, [name]);

  let badge =
    state && (isCampaign(id) ? state.closed && html`<${Badge}>Closed<//>` : html`<${FightStatus} fight=${state} />`);
  if (isDead) badge = html`<${Badge} tone="bad">No longer works<//>`;
  function changed() {
    onChange();
    reload();
  }
  function drop() {
    forgetPlace(id);
    onChange();
  }
  const asking = (/** @type {() => void} */ close) =>
    html`<${FormDialog} title="Forget the link" verb="Forget it" onSend=${drop} onClose=${close}>
      <p>This browser forgets its link to <b>${name}</b>. To come back, you will need the link again.</p>
    <//>`;
  const facts = [isCampaign(id) ? "Campaign" : "Fight", entry.role];
  const upkeep = { client: entry.gm && !isDead && client, onChange: changed };
  return html`<${Row} ...${{ id, name, facts, badge }} place=${placeOf(id)} ...${upkeep}>
    <${DialogButton} label="Forget" class="quiet">${asking}<//>
  <//>`;
}
