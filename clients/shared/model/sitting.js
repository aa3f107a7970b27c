// A fight or a campaign, as the holder of one token sits at it. A component that reads `state` is drawn again when it changes.

import { signal } from "../vendor/preact.js";

/** @import { CampaignState, State } from "../types.js" */

/** @template {State | CampaignState} S */
export class Sitting {
  #state;

  /** Whether his token may change anything. A `read` key's may not. */
  canWrite = true;

  /** @param {S} state */
  constructor(state) {
    this.#state = signal(state);
  }

  get state() {
    return this.#state.value;
  }

  set state(newer) {
    this.#state.value = newer;
  }

  /** Whether he sees what the game master sees. */
  get isGm() {
    return this.state.viewer === "gm";
  }

  get isOpen() {
    /** @type {State | CampaignState} */
    const state = this.state;
    return "status" in state ? state.status !== "closed" : !state.closed;
  }

  /** Whether the game master's controls are to be shown. */
  get rules() {
    return this.isGm && this.canWrite && this.isOpen;
  }

  /**
   * His own seat. The game master has none.
   *
   * @returns {S["seats"][number] | undefined}
   */
  get seat() {
    return this.state.seats.find(({ id }) => id === this.state.viewer);
  }

  get role() {
    return this.seat?.name ?? (this.canWrite ? "Game master" : "Reader");
  }
}
