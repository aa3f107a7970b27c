// Where this browser sits in the room: at a fight, or at a campaign that leads it into each of its fights.

import { Missing, Unauthorized } from "../clashlog.js";
import { CampaignTable } from "../shared/model/campaign.js";
import { Sender } from "../shared/model/sender.js";
import { recall, store } from "../shared/model/storage.js";
import { Table } from "../shared/model/table.js";
import { explain } from "../shared/ui/explain.js";
import { signal } from "../shared/vendor/preact.js";
import { complain, oneAtATime } from "./room.js";
import { mapOf } from "./scene.js";
import OBR from "./vendor/sdk.js";

/** @typedef {{ table?: Table, campaign?: CampaignTable, problem?: string, isComing?: boolean }} Seat */

export const seat = signal(/** @type {Seat} */ ({ isComing: true }));

let visit = new AbortController();

/** The link is kept in the browser's storage for our own origin, never in anything of the room's. */
const linkName = () => `owlbear/${OBR.room.id}`;

/** Sits down with the link that was last used in this room, if there is one. */
export async function resume() {
  const link = recall("localStorage", linkName());
  try {
    if (link) await sitDown(link);
    else leave();
  } catch (error) {
    if (error instanceof Unauthorized) leave(error);
    else seat.value = { problem: explain(error) };
  }
}

/** @param {string} link a link to the table page, or the token in it */
export async function sitDown(link) {
  const fragment = new URLSearchParams(link.trim().split("#")[1]);
  const [combat, campaign] = [fragment.get("combat") ?? undefined, fragment.get("campaign") ?? undefined];
  // The table page takes the token out of its address, so what is copied from there has none.
  if ((combat || campaign) && !fragment.has("token")) {
    throw new Error("That address signs nobody in. On the table page, copy My own link from the Table tab.");
  }
  const token = (fragment.get("token") ?? link).trim();
  const client = new Sender(token);
  const canWrite = !(await client.caller()).read_only;
  const until = visit.signal;
  if (token.startsWith("campaign-") || (campaign && !combat)) {
    const joined = await CampaignTable.join(client, client.campaign(campaign).id);
    await sitIn(Object.assign(joined, { canWrite }), combat, until);
  } else {
    const table = furnished(await Table.join(client, client.combat(combat).id), canWrite);
    table.combat.on("error", leave);
    table.follow(until);
    seat.value = { table };
  }
  store("localStorage", linkName(), link);
}

/** @param {unknown} [error] what has ended the visit, if he has not */
export function leave(error) {
  visit.abort();
  visit = new AbortController();
  store("localStorage", linkName(), null);
  seat.value = { problem: error ? explain(error) : undefined };
}

/**
 * @param {CampaignTable} campaign
 * @param {string | undefined} linked the fight that the link names, which goes first until it is closed
 * @param {AbortSignal} until
 */
async function sitIn(campaign, linked, until) {
  async function leadOn() {
    const open = await firstOpen(campaign, [linked, campaign.state.fight]);
    let { table } = seat.peek();
    if (table?.id !== open) {
      table = open ? furnished(await Table.join(campaign.client, open, campaign), campaign.canWrite) : undefined;
    }
    if (!until.aborted) seat.value = { campaign, table };
  }
  await leadOn();
  const inTurn = oneAtATime(complain);
  campaign.campaign.on("state", () => inTurn(leadOn));
  campaign.campaign.on("error", leave);
  campaign.follow(until);
}

/**
 * The id of the first of these fights that is there and not closed.
 *
 * @param {CampaignTable} campaign
 * @param {(string | null | undefined)[]} ids
 */
async function firstOpen({ campaign }, ids) {
  for (const id of ids) {
    try {
      if (id && (await campaign.combat(id).refresh()).status !== "closed") return id;
    } catch (error) {
      if (!(error instanceof Missing)) throw error;
    }
  }
  return undefined;
}

/** @type {(table: Table, canWrite: boolean) => Table} */
const furnished = (table, canWrite) => Object.assign(table, { canWrite, map: mapOf(table) });
