// Enters a place with the first of this browser's tokens that opens it.

import { Forbidden, Missing, Unauthorized } from "../../clashlog.js";
import { CampaignTable } from "../../shared/model/campaign.js";
import { Sender } from "../../shared/model/sender.js";
import { Table } from "../../shared/model/table.js";
import { setPublicUrl } from "../address.js";
import { forget, issuerOf, keep, keepKey, masterTokensFor, tokensFor } from "../keyring.js";

/** @import { Schemas } from "../../shared/types.js" */
/** @import { Whereabouts } from "../keyring.js" */

/**
 * @typedef {object} Entered
 * @property {string} token
 * @property {Sender} client
 * @property {Schemas["CallerView"]} caller
 * @property {CampaignTable | null} within
 * @property {Table | null} table
 * @property {string} [masterToken] if a game master is only trying a player's seat, his way back
 */

/** @param {unknown} error */
export const isShutOut = (error) => [Unauthorized, Forbidden, Missing].some((kind) => error instanceof kind);

/**
 * If no token opens the place, this throws the first one's refusal.
 *
 * @param {Whereabouts} place
 * @returns {Promise<Entered | null>} null if there is no token to try
 */
export async function enter(place) {
  const refusals = [];
  for (const token of tokensFor(place)) {
    try {
      return await enterWith(token, place);
    } catch (error) {
      if (!isShutOut(error)) throw error;
      if (error instanceof Unauthorized) forget(token);
      refusals.push(error);
    }
  }
  if (refusals.length) throw refusals[0];
  return null;
}

/** @type {(token: string, place: Whereabouts) => Promise<Entered>} */
async function enterWith(token, { campaign, combat }) {
  const client = new Sender(token);
  const caller = await client.caller();
  setPublicUrl(caller.public_url);
  if (!issuerOf(token)) keepKey(token);

  // A fight can outlast its campaign.
  const without = (/** @type {unknown} */ error) => (combat && isShutOut(error) ? null : Promise.reject(error));
  const isGuest = combat && issuerOf(token) === combat;
  const within = campaign && !isGuest ? await CampaignTable.join(client, campaign).catch(without) : null;
  const table = combat ? await Table.join(client, combat, within) : null;
  for (const it of [within, table]) if (it) it.canWrite = !caller.read_only;

  const joined = within ?? table;
  const masterToken = joined?.seat && (await masterTokenFor({ combat, campaign: campaign ?? table?.state.campaign }));
  const isIssuer = joined && joined.id === issuerOf(token);
  if (isIssuer && !masterToken) keep({ token, name: joined.state.name, role: joined.role, gm: joined.isGm });
  return { token, client, caller, within, table, masterToken };
}

/** @param {Whereabouts} place */
async function masterTokenFor(place) {
  const path = place.combat ? `/v1/combats/${place.combat}` : `/v1/campaigns/${place.campaign}`;
  for (const token of masterTokensFor(place)) {
    if (await new Sender(token).request("GET", path).catch(() => false)) return token;
  }
  return undefined;
}
