// One campaign, as the holder of one token sits at it. A component that reads `state` is drawn again when it changes.

import { signal } from "../vendor/preact.js";
import { SILENCE_MS, watchConnection } from "./connection.js";

/** @import { Campaign, Clashlog } from "../../clashlog.js" */
/** @import { CampaignState, Ruleset } from "../types.js" */

export class CampaignTable {
  #state;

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
    this.id = campaign.id;
    this.client = client;
    this.campaign = campaign;
    this.ruleset = ruleset;
    this.#state = signal(state);
    campaign.on("state", (newer) => (this.#state.value = newer));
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

  get state() {
    return this.#state.value;
  }

  /** Whether he sees what the game master sees. */
  get isGm() {
    return this.state.viewer === "gm";
  }

  get isOpen() {
    return !this.state.closed;
  }

  /** Whether his token may change anything. A `read` key's may not. */
  canWrite = true;

  /** Whether the game master's controls are to be shown. */
  get rules() {
    return this.isGm && this.canWrite && this.isOpen;
  }

  /** His own seat. The game master has none. */
  get seat() {
    return this.state.seats.find(({ id }) => id === this.state.viewer);
  }

  get role() {
    return this.seat?.name ?? (this.canWrite ? "Game master" : "Reader");
  }

  /** Where it is, in the terms of the page's address. */
  get place() {
    return { campaign: this.id };
  }
}
