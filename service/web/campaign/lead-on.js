// Takes a player of a campaign to the fight that he belongs in.

import { Missing } from "../../clashlog.js";
import { recall, store } from "../../shared/model/storage.js";
import { goTo, here } from "../address.js";

/** @import { CampaignTable } from "../../shared/model/campaign.js" */

/**
 * Goes to the present fight if it is under way, and the player has just come in or it is new to this tab.
 *
 * @param {CampaignTable} campaign
 * @param {AbortSignal} until
 * @returns {Promise<boolean>} whether it did
 */
export async function leadOn(campaign, until) {
  const { fight } = campaign.state;
  const { combat, view } = here();
  const [mark, arriving] = [`${campaign.id}/present`, !combat && !view];
  const isNew = ![null, fight].includes(recall("sessionStorage", mark));
  const leads = fight && fight !== combat && !campaign.isGm && (arriving || isNew) && (await isOpen(campaign, fight));
  if (until.aborted) return false;
  store("sessionStorage", mark, fight ?? "");
  if (leads) goTo({ campaign: campaign.id, combat: fight });
  return Boolean(leads);
}

/** @type {(campaign: CampaignTable, fight: string) => Promise<boolean>} */
async function isOpen({ client }, fight) {
  try {
    return (await client.combat(fight).refresh()).status !== "closed";
  } catch (error) {
    if (error instanceof Missing) return false;
    throw error;
  }
}
