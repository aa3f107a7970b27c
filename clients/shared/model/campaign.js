// One campaign, as the holder of one token sits at it.

import { SILENCE_MS, watchConnection } from "./connection.js";
import { Sitting } from "./sitting.js";

/** @import { Campaign, Clashlog } from "../../clashlog.js" */
/** @import { CampaignState, Ruleset } from "../types.js" */

/** @extends {Sitting<CampaignState>} */
export class CampaignTable extends Sitting {
  /**
   * @param {Clashlog} client
   * @param {string} id
   */
  static async join(client, id) {
    const campaign = client.campaign(id);
    const state = await campaign.read();
    return new CampaignTable(client, campaign, state, await client.ruleset(state.ruleset));
  }

  /**
   * @param {Clashlog} client
   * @param {Campaign} campaign
   * @param {CampaignState} state
   * @param {Ruleset} ruleset
   */
  constructor(client, campaign, state, ruleset) {
    super(state);
    this.id = campaign.id;
    this.client = client;
    this.campaign = campaign;
    this.ruleset = ruleset;
    campaign.on("state", (newer) => (this.state = newer));
  }

  /**
   * Follows the campaign and its fights on one connection.
   *
   * @param {AbortSignal} until
   */
  follow(until) {
    watchConnection(this.campaign, until);
    until.addEventListener("abort", this.campaign.follow({ history: false, silence: SILENCE_MS }));
  }

  /** Where it is, in the terms of the page's address. */
  get place() {
    return { campaign: this.id };
  }
}
