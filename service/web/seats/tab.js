// A fight's Table tab: who sits here, by which rules, and where the fight goes next.

import { ActionButton } from "../../shared/ui/action.js";
import { DialogButton } from "../../shared/ui/dialog.js";
import { Panel } from "../../shared/ui/parts.js";
import { counted, listed, title } from "../../shared/ui/words.js";
import { html } from "../../shared/vendor/preact.js";
import { goTo, linkTo } from "../address.js";
import { tokensFor } from "../keyring.js";
import { FightStatus } from "../lobby/listing.js";
import { Erase, Rename } from "../lobby/upkeep.js";
import { CloseDialog } from "../play/closing.js";
import { AddFighter } from "../setup/dialogs.js";
import { DownloadLog } from "./export.js";
import { Game } from "./game.js";
import { NextFight } from "./next-fight.js";
import { Seats } from "./panel.js";
import { You } from "./you.js";

/** @import { Table } from "../../shared/model/table.js" */

const CAMPAIGN_SEAT_PREFIX = "cs";

/** @param {{ table: Table }} props */
export const TableTab = ({ table }) =>
  html`<div class="halves table-tab">
    <div class="stack"><${ThisFight} table=${table} /><${FightSeats} table=${table} /></div>
    <div class="stack"><${Game} table=${table} /><${You} table=${table} /></div>
  </div>`;

/** @param {{ table: Table }} props */
function ThisFight({ table }) {
  const { id, client, state, within } = table;
  const subject = { client, id, name: state.name };
  const sides = table.sides.map(
    (side) => `${title(side)} (${counted(state.combatants.filter((it) => it.side === side).length, "fighter")})`,
  );
  const outcome = state.winner && html`<b>${title(state.winner)}</b> won.`;
  return html`<${Panel} title="This fight" actions=${html`<${FightStatus} fight=${state} />`}>
    <p>${sides.length ? `${listed(sides)}.` : "Nobody is in it yet."} ${outcome}</p>
    <${NextStep} table=${table} />
    <div class="actions upkeep">
      <${DownloadLog} table=${table} />
      ${table.isGm &&
      table.canWrite &&
      html`<${Rename} ...${subject} />
        <${Erase} ...${subject} onDone=${() => goTo(within ? { ...within.place, view: "fights" } : {})} />`}
    </div>
  <//>`;
}

/** @param {{ table: Table }} props */
function NextStep({ table }) {
  const { state, within } = table;
  const opener = (/** @type {string} */ label, /** @type {Function} */ Dialog, isLikely = false) =>
    html`<${DialogButton} label=${label} class=${isLikely ? "primary" : ""}>
      ${(/** @type {() => void} */ close) => html`<${Dialog} table=${table} onClose=${close} />`}
    <//>`;
  async function start() {
    await table.combat.start();
    goTo(table.place);
  }

  if (table.rules && state.status === "setup") {
    const hasFoes = table.sides.length > 1;
    return html`<div class="actions">
        ${table.sides.length > 0 &&
        html`<${ActionButton} class=${hasFoes ? "primary" : ""} onPress=${start}>Start the fight<//>`}
        ${opener("Add a fighter", AddFighter, !hasFoes)}
      </div>
      ${state.campaign && html`<p class="hint">The campaign's players see it once you start it.</p>`}`;
  }
  const next = state.next && { campaign: within?.id, combat: state.next };
  const canFollow = next && tokensFor(next).length > 0;
  const isOver = state.status === "decided" || state.status === "closed";
  // A campaign's fight holds its characters until it is over.
  const canGoOn =
    table.isGm && table.canWrite && !next && state.round > 0 && (isOver || !state.campaign) && within?.isOpen !== false;
  return html`<div class="actions">
      ${canFollow && html`<a class="button primary" href=${linkTo(next)}>Go to the next fight</a>`}
      ${canGoOn && opener("Next fight", NextFight, isOver)} ${table.rules && opener("Close the fight", CloseDialog)}
    </div>
    ${next && !canFollow && html`<p class="hint">The next fight is open, and has links of its own. Ask for yours.</p>`}`;
}

/** @param {{ table: Table }} props */
function FightSeats({ table }) {
  const { state, within } = table;
  const seats = state.seats.map(({ id, name, combatants }) => {
    return { id, name, fighters: combatants, isLent: Boolean(state.campaign) && id.startsWith(CAMPAIGN_SEAT_PREFIX) };
  });
  const host = {
    table,
    seats,
    log: table.combat,
    lender: within?.campaign,
    field: "combatants",
    names: new Map(table.cast),
  };
  return html`<${Seats} host=${host} invite=${state.campaign ? "Invite a guest" : undefined}>
    ${within?.rules &&
    html`<p class="hint">
      A guest's link is for this fight alone. Players are invited and changed in${" "}
      <a href=${linkTo({ ...within.place, view: "table" })}>the campaign's seats</a>.
    </p>`}
  <//>`;
}
