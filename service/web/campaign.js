// A campaign, as the holder of one token sits at it: which fight he belongs in, and whether to take him there.

import { Clashlog, Missing } from "../clashlog.js";
import { SERVICE, goTo, here } from "./address.js";
import { keep, recall, store } from "./keyring.js";

/** @import { Campaign } from "../clashlog.js" */
/** @import { CampaignState } from "./types.js" */

export class CampaignTable {
  /**
   * @param {string} token
   * @param {string} id
   */
  static async join(token, id) {
    const client = new Clashlog({ url: SERVICE, token });
    const campaign = client.campaign(id);
    const table = new CampaignTable(token, client, campaign, await campaign.read());
    keep({ token, name: table.state.name, role: table.role, gm: table.isGm });
    return table;
  }

  /**
   * @param {string} token
   * @param {Clashlog} client
   * @param {Campaign} campaign
   * @param {CampaignState} state
   */
  constructor(token, client, campaign, state) {
    this.id = campaign.id;
    this.token = token;
    this.client = client;
    this.campaign = campaign;
    this.state = state;
    campaign.on("state", (newer) => (this.state = newer));
  }

  get isGm() {
    return this.state.viewer === "gm";
  }

  get rules() {
    return this.isGm && !this.state.closed;
  }

  get role() {
    return this.state.seats.find(({ id }) => id === this.state.viewer)?.name ?? "Game master";
  }

  /**
   * Takes a player to the present fight if it is under way, and he has just come in or it is new to this tab.
   *
   * @param {AbortSignal} signal
   * @returns {Promise<boolean>} whether it did
   */
  async leadOn(signal) {
    const { fight } = this.state;
    const { combat, view } = here();
    const [mark, arriving] = [`${this.id}/present`, !combat && !view];
    const isNew = ![null, fight].includes(recall("sessionStorage", mark));
    const leads = fight && fight !== combat && !this.isGm && (arriving || isNew) && (await this.#isOpen(fight));
    if (signal.aborted) return false;
    store("sessionStorage", mark, fight ?? "");
    if (leads) goTo({ campaign: this.id, combat: fight });
    return Boolean(leads);
  }

  /** @param {string} fight */
  async #isOpen(fight) {
    try {
      return (await this.client.combat(fight).refresh()).status !== "closed";
    } catch (error) {
      if (error instanceof Missing) return false;
      throw error;
    }
  }
}
