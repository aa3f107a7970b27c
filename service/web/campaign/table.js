// A campaign's Table tab: its seats, its game, and its upkeep.

import { namesOf } from "../../shared/model/table.js";
import { DialogButton, FormDialog } from "../../shared/ui/dialog.js";
import { Panel } from "../../shared/ui/parts.js";
import { listed } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { goTo } from "../address.js";
import { Erase, Rename } from "../lobby/upkeep.js";
import { DownloadLog } from "../seats/export.js";
import { Game } from "../seats/game.js";
import { Seats } from "../seats/panel.js";
import { You } from "../seats/you.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */
/** @import { Character } from "../../shared/types.js" */

/** @typedef {{ campaign: CampaignTable, members: Character[] }} Props */

/** @param {Props} props */
export function CampaignTableTab({ campaign, members }) {
  const { id, client, state } = campaign;
  const seats = state.seats.map(({ id, name, characters }) => ({ id, name, fighters: characters }));
  const names = namesOf(members.filter(({ kind }) => kind === "character"));
  const subject = { client, id, name: state.name };
  const ending = (/** @type {() => void} */ close) =>
    html`<${Ending} campaign=${campaign} members=${members} onClose=${close} />`;
  return html`<div class="halves table-tab">
    <div class="stack">
      <${Seats} host=${{ table: campaign, log: campaign.campaign, field: "characters", seats, names }}>
        ${campaign.rules &&
        seats.length > 0 &&
        html`<p class="hint">A player's one link is good for every fight of the campaign.</p>`}
      <//>
      <${Panel} title="This campaign">
        <p class="hint">Its log holds the characters and what happened between fights. Each fight has a log of its own.</p>
        <div class="actions">
          <${DownloadLog} table=${campaign} />
          ${campaign.isGm &&
          campaign.canWrite &&
          html`<${Rename} ...${subject} />
            ${campaign.isOpen && html`<${DialogButton} label="End the campaign">${ending}<//>`}
            <${Erase} ...${subject} onDone=${() => goTo({})} />`}
        </div>
      <//>
    </div>
    <div class="stack"><${Game} table=${campaign} /><${You} table=${campaign} /></div>
  </div>`;
}

/** @param {Props & { onClose: () => void }} props */
function Ending({ campaign, members, onClose }) {
  const held = members.filter(({ fight }) => fight).map(({ name }) => name);
  const end = () => campaign.campaign.request("POST", "close", { body: {} });
  return html`<${FormDialog} title="End the campaign" verb="End it for good" danger disabled=${held.length > 0}
    onSend=${end} done="The campaign has ended." onClose=${onClose}>
    <p>It can still be read, but nobody can play on. Its seed is revealed, so that the rolls between fights can be
      checked.</p>
    ${held.length > 0 && html`<p class="problem">First close the fight that holds ${listed(held)}.</p>`}
  <//>`;
}
