// One fight, as the holder of one token sits at it.

import { warn } from "../ui/notices.js";
import { computed } from "../vendor/preact.js";
import { SILENCE_MS, watchConnection } from "./connection.js";
import { Sitting } from "./sitting.js";

/** @import { Clashlog, Combat } from "../../clashlog.js" */
/** @import { Prompt, Ruleset, State } from "../types.js" */
/** @import { CampaignTable } from "./campaign.js" */

const HUES = 6;

/**
 * The colour of the side with this place among the sides, as a CSS value.
 *
 * @param {number} index
 */
export const hueAt = (index) => `var(--hue-${index % HUES})`;

/** @extends {Sitting<State>} */
export class Table extends Sitting {
  #fighters;
  #names;

  /**
   * @param {Clashlog} client
   * @param {string} id
   * @param {CampaignTable | null} [within] the campaign through which it was reached
   */
  static async join(client, id, within = null) {
    const combat = (within?.campaign ?? client).combat(id);
    const state = await combat.refresh();
    return new Table(client, combat, await client.ruleset(state.ruleset), within);
  }

  /**
   * @param {Clashlog} client
   * @param {Combat} combat one that has a state
   * @param {Ruleset} ruleset
   * @param {CampaignTable | null} within
   * @param {State} [still] a state at which it stays, in place of following the fight
   */
  constructor(client, combat, ruleset, within, still) {
    super(still ?? /** @type {State} */ (combat.state));
    this.id = combat.id;
    this.client = client;
    this.combat = combat;
    this.ruleset = ruleset;
    this.within = within;
    this.#fighters = computed(() => new Map(this.state.combatants.map((fighter) => [fighter.id, fighter])));
    this.#names = computed(() => namesOf(this.state.combatants));
    if (still) return;
    combat.on("state", (newer) => (this.state = newer));
    combat.on("warnings", warn);
  }

  /**
   * Follows the fight on a connection of its own.
   *
   * @param {AbortSignal} until
   */
  follow(until) {
    watchConnection(this.combat, until);
    until.addEventListener("abort", this.combat.follow({ after: this.state.seq, silence: SILENCE_MS }));
  }

  /**
   * The table at an earlier state, or at a seat's. It knows no names or sheets but that state's.
   *
   * @param {State} state
   */
  asOf(state) {
    return new Table(this.client, this.combat, this.ruleset, this.within, state);
  }

  /**
   * The virtual tabletop's map, if the fight is played on one. It tells where a fighter's token stands.
   *
   * @type {{ placeOf(combatant: string): Promise<{ x: number, y: number }> } | null}
   */
  map = null;

  /** The prompts that are his to answer, and that nobody else will. */
  get asked() {
    return this.canWrite ? this.state.prompts.filter((prompt) => !this.playerFor(prompt)) : [];
  }

  /**
   * The name of the player who should answer a prompt, if any. Only the game master gets others' prompts.
   *
   * @param {Prompt} prompt
   */
  playerFor({ kind, combatant }) {
    if (!this.isGm || kind === "claim") return undefined;
    return this.state.seats.find(({ combatants }) => combatants.includes(combatant))?.name;
  }

  /** @param {string} id */
  fighter(id) {
    return this.#fighters.value.get(id);
  }

  nameOf = (/** @type {string} */ id) => this.#names.value.get(id) ?? "A fighter who has left";

  /** Each fighter's id and name, for a menu. */
  get cast() {
    return [...this.#names.value];
  }

  /** @param {string} id */
  rule(id) {
    return this.ruleset.rules.find((rule) => rule.id === id);
  }

  /** The sides, in the order in which they joined. */
  get sides() {
    return [...new Set(this.state.combatants.map(({ side }) => side))];
  }

  /**
   * A side's colour, as a CSS value.
   *
   * @param {string | undefined} side
   */
  hueOf(side) {
    const index = this.sides.indexOf(side ?? "");
    return index < 0 ? "var(--soft)" : hueAt(index);
  }

  /** Where it is, in the terms of the page's address. */
  get place() {
    return { campaign: this.within?.id, combat: this.id };
  }
}

/**
 * Each fighter's name by his id. Namesakes are numbered in the order of their ids, as in the service's own sentences.
 *
 * @param {readonly { id: string, name: string }[]} fighters
 */
export function namesOf(fighters) {
  /** @type {Map<string, string[]>} */
  const bearers = new Map(fighters.map(({ name }) => [name, []]));
  const byId = fighters.toSorted((a, b) => a.id.length - b.id.length || (a.id < b.id ? -1 : 1));
  for (const { id, name } of byId) bearers.get(name)?.push(id);
  return new Map(
    fighters.map(({ id, name }) => {
      const ids = bearers.get(name) ?? [];
      return [id, ids.length > 1 ? `${name} (${ids.indexOf(id) + 1})` : name];
    }),
  );
}
