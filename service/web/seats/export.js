// The button that saves a fight's or a campaign's log.

import { ActionButton } from "../../shared/ui/action.js";
import { download } from "../../shared/ui/hand-over.js";
import { html } from "../../shared/vendor/preact.js";
import { isCampaign } from "../keyring.js";

/** @import { Clashlog } from "../../clashlog.js" */

/** @param {{ table: { id: string, client: Clashlog, state: { name: string } } }} props */
export function DownloadLog({ table: { id, client, state } }) {
  async function save() {
    const log = await client.send("GET", `/v1/${isCampaign(id) ? "campaigns" : "combats"}/${id}/export`);
    download(`${state.name}.jsonl`, await log.blob());
  }
  return html`<${ActionButton} onPress=${save}>Download the log<//>`;
}
