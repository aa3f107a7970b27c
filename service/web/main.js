// Shows the screen that the address asks for.

import { Unauthorized } from "../clashlog.js";
import { here, settleAt } from "./address.js";
import { CampaignTable } from "./campaign.js";
import { combatScreen } from "./combat.js";
import { forget, hold, issuerOf, placeOf, tokenFor, wellFormed } from "./keyring.js";
import { campaignScreen } from "./setup/campaign.js";
import { lobby, signIn, trouble } from "./setup/lobby.js";
import { newFight } from "./setup/new-fight.js";
import { Table } from "./table.js";
import { fill } from "./ui/dom.js";
import { explain } from "./ui/notices.js";

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
let visit = new AbortController();
/** @type {{ table: Table, update: () => void } | null} */
let seated = null;

async function navigate() {
  const { token: given, ...place } = here();
  if (given && !wellFormed(given)) {
    settleAt(place);
    leave();
    return fill(screen, signIn("That link is damaged. Ask for it again."));
  }
  if (given) {
    hold(given);
    const issuer = issuerOf(given);
    Object.assign(place, issuer && placeOf(issuer));
    settleAt(place);
  }
  const token = tokenFor(place);
  if (seated && seated.table.id === place.combat && seated.table.token === token) return seated.update();

  const signal = leave();
  /** @param {unknown} error */
  const fail = (error) => {
    if (signal.aborted) return;
    leave();
    if (error instanceof Unauthorized && token) forget(token);
    fill(screen, error instanceof Unauthorized ? signIn(explain(error)) : trouble(explain(error)));
  };
  try {
    const drawn = await screenAt(place, token, signal, fail);
    if (!signal.aborted) fill(screen, drawn);
  } catch (error) {
    fail(error);
  }
}

/** Ends whatever the last screen had running. */
function leave() {
  visit.abort();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  [visit, seated, document.title] = [new AbortController(), null, "Clashlog"];
  return visit.signal;
}

/**
 * @param {ReturnType<typeof here>} place
 * @param {string | null} token
 * @param {AbortSignal} signal
 * @param {(error: unknown) => void} fail
 */
async function screenAt({ campaign, combat, view }, token, signal, fail) {
  const sought = combat ? "fight" : campaign && "campaign";
  if (!token) return signIn(sought && `This browser has no link to that ${sought} yet. Open your own link first.`);
  const within = campaign && (!combat || issuerOf(token) !== combat) ? await CampaignTable.join(token, campaign) : null;
  if (await within?.leadOn(signal)) return null;
  if (!combat) {
    if (!within) return view === "new" ? newFight(token) : lobby(token);
    const element = await campaignScreen(within);
    followCampaign(within, signal, fail);
    return element;
  }
  const table = await Table.join(token, combat, within);
  signal.throwIfAborted();
  const { element, update } = combatScreen(table);
  seated = { table, update };
  table.combat.on("error", fail);
  // One connection a tab. A player's is the campaign's, which also brings the next fight.
  if (within && !within.isGm) followCampaign(within, signal, fail);
  else signal.addEventListener("abort", table.combat.follow({ after: table.state.seq }));
  return element;
}

/**
 * @param {CampaignTable} table
 * @param {AbortSignal} signal
 * @param {(error: unknown) => void} fail
 */
function followCampaign(table, signal, fail) {
  signal.throwIfAborted();
  table.campaign.on("state", () => table.leadOn(signal).catch(fail));
  table.campaign.on("error", fail);
  signal.addEventListener("abort", table.campaign.follow({ history: false }));
}

addEventListener("hashchange", navigate);
navigate();
