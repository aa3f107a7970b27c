// Chooses the screen for the address, and keeps its live feed running for as long as it is shown.

import { Missing, Unauthorized } from "../../clashlog.js";
import { explain } from "../../shared/ui/explain.js";
import { notify } from "../../shared/ui/notices.js";
import { effect, html, signal } from "../../shared/vendor/preact.js";
import { goTo, here, settleAt } from "../address.js";
import { leadOn } from "../campaign/lead-on.js";
import { CampaignScreen } from "../campaign/screen.js";
import { forget, hold, issuerOf, known, onSignOut, opened, placeOf, tokensFor, wellFormed } from "../keyring.js";
import { Lobby } from "../lobby/lobby.js";
import { SignIn } from "../lobby/sign-in.js";
import { BorrowedSeat } from "../seats/borrowed.js";
import { NewFight } from "../setup/new-fight.js";
import { keepReceipts } from "../verify/receipts.js";
import { enter, isShutOut } from "./entering.js";
import { FightScreen } from "./fight.js";
import { Trouble } from "./frame.js";

/** @import { Children } from "../../shared/vendor/preact.js" */
/** @import { Address } from "../address.js" */
/** @import { Entered } from "./entering.js" */

export const screen = signal(/** @type {Children} */ (null));

/** The present visit to a place. Aborting it ends whatever that had running. */
let visit = { id: "", ending: new AbortController() };
let visits = 0;

export function startRouter() {
  effect(() => {
    const address = here();
    queueMicrotask(() => address === here() && navigate(address)); // outside the effect, which follows only the address
  });
  onSignOut(() => {
    leave();
    settleAt({});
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
  // Within a fight or a campaign, the screen itself follows the rest of the address.
  const id = JSON.stringify([place.campaign, place.combat, !place.combat && place.view === "new"]);
  if (id === visit.id) return;
  const [until, link] = [leave(id), opened()];
  try {
    const entered = await enter(place);
    until.throwIfAborted();
    if (entered && link && !opened()) {
      notify("That link no longer works, so this browser has used another that it holds.", "bad");
    }
    const drawn =
      entered && (place.combat || place.campaign) ? await sitDown(entered, place, until) : outside(entered, place);
    if (!until.aborted) show(drawn);
  } catch (error) {
    if (!until.aborted) turnAway(error);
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
 * The screen for an address outside any fight or campaign, or for one that this browser has no token to.
 *
 * @param {Entered | null} entered
 * @param {Address} place
 */
function outside(entered, { campaign, combat, view }) {
  if (combat || campaign) {
    const problem = `This browser has no link to that ${combat ? "fight" : "campaign"} yet. Open your own link first.`;
    return html`<${SignIn} problem=${problem} />`;
  }
  hold(null); // from here, each place is entered with the best token that there is
  if (!entered) return view !== "new" && Object.keys(known()).length ? html`<${Lobby} />` : html`<${SignIn} />`;
  const { client, caller } = entered;
  if (view === "new" && !caller.read_only) return html`<${NewFight} client=${client} campaign=${null} />`;
  return html`<${Lobby} client=${client} caller=${caller} />`;
}

/**
 * Follows the fight or the campaign, and returns its screen.
 *
 * @param {Entered} entered
 * @param {Address} place
 * @param {AbortSignal} until
 */
async function sitDown({ token, client, within, table, masterToken }, place, until) {
  if (table?.state.campaign && !place.campaign && issuerOf(token) !== table.id) {
    return void settleAt({ campaign: table.state.campaign, ...here() });
  }
  if (within && (await leadOn(within, until))) return null;
  until.throwIfAborted();

  /** @param {unknown} error */
  function lose(error) {
    if (until.aborted) return;
    if (error instanceof Unauthorized) forget(token);
    if (error instanceof Missing && within && table) {
      notify("That fight has been erased.");
      goTo({ ...within.place, view: "party" });
    } else if (error instanceof Unauthorized && tokensFor(place).length) reenter();
    else turnAway(error);
  }

  table?.combat.on("error", lose);
  for (const log of [table?.combat, within?.campaign]) if (log) keepReceipts(log);
  // One connection a tab. A player's is the campaign's, which also brings the next fight.
  if (within && !(table && within.isGm)) {
    within.campaign.on("state", () => leadOn(within, until).catch(lose));
    within.campaign.on("error", lose);
    within.follow(until);
  } else table?.follow(until);

  const banner = masterToken && html`<${BorrowedSeat} table=${table ?? within} masterToken=${masterToken} />`;
  if (table) return html`${banner}<${FightScreen} table=${table} />`;
  if (place.view === "new") return html`${banner}<${NewFight} client=${client} campaign=${within} />`;
  return html`${banner}<${CampaignScreen} campaign=${within} />`;
}

/** @param {unknown} error why the address cannot be shown */
function turnAway(error) {
  leave();
  if (!isShutOut(error)) return show(html`<${Trouble} problem=${explain(error)} onRetry=${reenter} />`);
  const { combat, campaign } = here();
  const what = combat ? "fight" : "campaign";
  let problem = `That ${what} has been erased, or no link in this browser opens it.`;
  if (!combat && !campaign) {
    problem = "That key is not known here, or has been revoked.";
  } else if (error instanceof Unauthorized) {
    problem = `That link no longer works: it was replaced or revoked, or the ${what} was erased.`;
  }
  return show(html`<${SignIn} problem=${problem} />`);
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
