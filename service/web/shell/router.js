// Finds the token for the address, joins the fight or campaign there, and chooses the screen.

import { Unauthorized } from "../../clashlog.js";
import { CampaignTable } from "../../shared/model/campaign.js";
import { Sender } from "../../shared/model/sender.js";
import { Table } from "../../shared/model/table.js";
import { explain } from "../../shared/ui/explain.js";
import { effect, html, signal } from "../../shared/vendor/preact.js";
import { here, settleAt } from "../address.js";
import { leadOn } from "../campaign/lead-on.js";
import { CampaignScreen } from "../campaign/screen.js";
import { forget, hold, issuerOf, keep, placeOf, tokenFor, wellFormed } from "../keyring.js";
import { Lobby } from "../lobby/lobby.js";
import { SignIn } from "../lobby/sign-in.js";
import { NewFight } from "../setup/new-fight.js";
import { keepReceipts } from "../verify/receipts.js";
import { FightScreen } from "./fight.js";
import { Trouble } from "./frame.js";

/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { Address } from "../address.js" */

export const screen = signal(/** @type {Children} */ (null));

/** The present visit to a place. Aborting it ends whatever that had running. */
let visit = { id: "", ending: new AbortController() };
let visits = 0;

export function startRouter() {
  effect(() => {
    const address = here();
    queueMicrotask(() => address === here() && navigate(address)); // outside the effect, which follows only the address
  });
}

/** Enters the address anew, as after a change of token. */
export function reenter() {
  leave();
  navigate(here());
}

/** @param {Address} address */
async function navigate({ token: given, ...place }) {
  if (given) return takeToken(given, place);
  const token = tokenFor(place);
  // Within a fight or a campaign, the screen itself follows the rest of the address.
  const id = JSON.stringify([token, place.campaign, place.combat, !place.combat && place.view === "new"]);
  if (id === visit.id) return;
  const until = leave(id);
  /** @param {unknown} error */
  const fail = (error) => {
    if (until.aborted) return;
    leave();
    if (error instanceof Unauthorized && token) forget(token);
    const Screen = error instanceof Unauthorized ? SignIn : Trouble;
    show(html`<${Screen} problem=${explain(error)} onRetry=${reenter} />`);
  };
  try {
    const drawn = await screenAt(place, token, until, fail);
    if (!until.aborted) show(drawn);
  } catch (error) {
    fail(error);
  }
}

/**
 * Moves a link's token out of the address and into the keyring.
 *
 * @param {string} token
 * @param {Address} place
 */
function takeToken(token, place) {
  leave();
  if (!wellFormed(token)) return show(html`<${SignIn} problem="That link is damaged. Ask for it again." />`);
  hold(token);
  const issuer = issuerOf(token);
  settleAt({ ...place, ...(issuer && placeOf(issuer)) });
}

/**
 * @param {Address} place
 * @param {string | null} token
 * @param {AbortSignal} until
 * @param {(error: unknown) => void} fail
 */
async function screenAt({ campaign, combat, view }, token, until, fail) {
  const sought = combat ? "fight" : campaign && "campaign";
  if (!token) {
    return html`<${SignIn} problem=${sought && `This browser has no link to that ${sought} yet. Open your own link first.`} />`;
  }
  const client = new Sender(token);
  const within = campaign && (!combat || issuerOf(token) !== combat) ? await CampaignTable.join(client, campaign) : null;
  if (within && (await leadOn(within, until))) return null;
  const table = combat ? await Table.join(client, combat, within) : null;
  until.throwIfAborted();

  const joined = within ?? table;
  if (joined) keep({ token, name: joined.state.name, role: joined.role, gm: joined.isGm });
  table?.combat.on("error", fail);
  for (const log of [table?.combat, within?.campaign]) if (log) keepReceipts(log);
  // One connection a tab. A player's is the campaign's, which also brings the next fight.
  if (within && !(table && within.isGm)) {
    within.campaign.on("state", () => leadOn(within, until).catch(fail));
    within.campaign.on("error", fail);
    within.follow(until);
  } else table?.follow(until);

  if (table) return html`<${FightScreen} table=${table} />`;
  if (view === "new") return html`<${NewFight} client=${client} campaign=${within} />`;
  return within ? html`<${CampaignScreen} campaign=${within} />` : html`<${Lobby} client=${client} />`;
}

/** Ends the present visit, and returns the signal that will end the next. */
function leave(id = "") {
  visit.ending.abort();
  visit = { id, ending: new AbortController() };
  return visit.ending.signal;
}

/** @param {Children} drawn */
function show(drawn) {
  screen.value = html`<div class="screen" key=${++visits}>${drawn}</div>`;
  scrollTo(0, 0);
}
