// One combat, as the holder of one token sits at it.

import { Clashlog } from "../clashlog.js";
import { SERVICE, linkTo } from "./address.js";
import { keep } from "./keyring.js";
import { warn } from "./ui/notices.js";

/** @import { CampaignTable } from "./campaign.js" */
/** @import { Prompt, Ruleset, State } from "./types.js" */

const HUES = 6;

export class Table {
  /** @type {CampaignTable | null} */
  within = null;

  /**
   * @param {string} token
   * @param {string} id
   * @param {CampaignTable | null} within the campaign through which it was reached
   */
  static async join(token, id, within) {
    const client = new Clashlog({ url: SERVICE, token });
    const combat = (within?.campaign ?? client).combat(id);
    const state = await combat.refresh();
    const table = new Table(token, client, combat, state, await client.ruleset(state.ruleset));
    table.within = within;
    if (!within) keep({ token, name: state.name, role: table.role, gm: table.isGm });
    return table;
  }

  /**
   * @param {string} token
   * @param {Clashlog} client
   * @param {import("../clashlog.js").Combat} combat
   * @param {State} state
   * @param {Ruleset} ruleset
   */
  constructor(token, client, combat, state, ruleset) {
    this.id = combat.id;
    this.token = token;
    this.client = client;
    this.combat = combat;
    this.state = state;
    this.ruleset = ruleset;
    combat.on("state", (newer) => (this.state = newer));
    combat.on("warnings", warn);
  }

  get isGm() {
    return this.state.viewer === "gm";
  }

  get isOpen() {
    return this.state.status !== "closed";
  }

  /** Whether the game master's controls are to be shown. */
  get rules() {
    return this.isGm && this.isOpen;
  }

  get role() {
    return this.state.seats.find(({ id }) => id === this.state.viewer)?.name ?? "Game master";
  }

  /** The prompts that nobody else will answer. */
  get asked() {
    return this.state.prompts.filter((prompt) => !this.playerFor(prompt));
  }

  /**
   * The game master gets every prompt; this names the player who should answer it, if any.
   *
   * @param {Prompt} prompt
   */
  playerFor({ kind, combatant }) {
    if (!this.isGm || kind === "claim") return undefined;
    return this.state.seats.find(({ combatants }) => combatants.includes(combatant))?.name;
  }

  /** @param {string} id */
  fighter(id) {
    return this.state.combatants.find((fighter) => fighter.id === id);
  }

  nameOf = (/** @type {string} */ id) => nameAmong(this.state.combatants, id);

  /**
   * A look-up of the display names of a fighter's weapons. It knows none of a sheet that is secret.
   *
   * @param {string} combatant
   * @returns {(weapon: string) => string | undefined}
   */
  weaponNames(combatant) {
    /** @type {any} */
    const sheet = this.state.combatants.find(({ id }) => id === combatant)?.sheet;
    return (weapon) => sheet?.weapons?.find((/** @type {{ id: string }} */ it) => it.id === weapon)?.name;
  }

  /** Each fighter's id and name, for a menu. */
  get cast() {
    return this.state.combatants.map(({ id }) => /** @type {const} */ ([id, this.nameOf(id)]));
  }

  /** @param {string} id */
  rule(id) {
    return this.ruleset.rules.find((rule) => rule.id === id);
  }

  /**
   * A side's colour, as a CSS value.
   *
   * @param {string | undefined} side
   */
  hueOf(side) {
    const index = sidesOf(this.state.combatants).indexOf(side ?? "");
    return index < 0 ? "var(--soft)" : hue(index);
  }

  /** @param {import("./address.js").Place} place */
  link(place) {
    return linkTo({ campaign: this.within?.id, combat: this.id, ...place });
  }
}

/**
 * Namesakes are told apart by their ids, as in the service's own sentences.
 *
 * @param {readonly { id: string, name: string }[]} fighters
 * @param {string} id
 */
export function nameAmong(fighters, id) {
  const name = fighters.find((it) => it.id === id)?.name ?? id;
  return fighters.some((it) => it.name === name && it.id !== id) ? `${name} (${id})` : name;
}

/** @param {number} index */
export const hue = (index) => `var(--hue-${index % HUES})`;

/** @param {readonly { side: string }[]} fighters */
export const sidesOf = (fighters) => [...new Set(fighters.map(({ side }) => side))];
