// The declarations that a viewer is making for this phase, and those that he made last.

import { Illegal } from "../../../clashlog.js";
import { Draft } from "../../model/draft.js";
import { allows, offerFor, waysToCopy } from "./offers.js";

/** @import { Table } from "../../model/table.js" */
/** @import { DeclarePrompt } from "../../types.js" */
/** @import { Declaration } from "./offers.js" */

/** @typedef {{ maneuvers: Declaration, standing: boolean }} Plan */
/** @typedef {{ combatant: string, prompt: string, maneuvers: Declaration }} Item a declaration as it is sent */

/** @type {Plan} */
const NO_PLAN = { maneuvers: [], standing: false };

/** @type {(prompt: DeclarePrompt, maneuvers: Declaration) => Item} */
const itemOf = ({ id, combatant }, maneuvers) => ({ combatant, prompt: id, maneuvers });

export class Plans {
  #table;
  #making;
  #last;

  /** @param {Table} table */
  constructor(table) {
    const owner = `${table.id}/${table.state.viewer}`;
    this.#table = table;
    this.#making = new Draft(`${owner}/plans`, { phase: "", plans: /** @type {Record<string, Plan>} */ ({}) });
    this.#last = new Draft(`${owner}/last-declared`, /** @type {Record<string, Declaration>} */ ({}));
  }

  /** Plans go by the phase, and not by the prompt's id, which changes when someone else's move is undone. */
  get #phase() {
    return `${this.#table.state.round}/${this.#table.state.phase}`;
  }

  get #plans() {
    const { phase, plans } = this.#making.value;
    return phase === this.#phase ? plans : {};
  }

  /**
   * @param {DeclarePrompt} prompt
   * @returns {Plan}
   */
  of(prompt) {
    const plans = this.#plans;
    const plan = Object.hasOwn(plans, prompt.combatant) ? plans[prompt.combatant] : NO_PLAN;
    return { ...plan, maneuvers: plan.maneuvers.filter((it) => offerFor(prompt, it)) };
  }

  /** @param {[combatant: string, plan: Plan][]} plans */
  set(plans) {
    this.#making.set({ phase: this.#phase, plans: { ...this.#plans, ...Object.fromEntries(plans) } });
  }

  /**
   * What he last declared in such a phase.
   *
   * @param {DeclarePrompt} prompt
   * @returns {Declaration}
   */
  habit(prompt) {
    return this.#last.entered[`${prompt.combatant}/${prompt.step}`] ?? [];
  }

  /** @param {DeclarePrompt} prompt */
  canRepeat(prompt) {
    return this.habit(prompt).length > 0 && allows(prompt, this.habit(prompt));
  }

  /** @param {DeclarePrompt[]} prompts */
  repeat(prompts) {
    this.set(prompts.map((it) => [it.combatant, { ...this.of(it), maneuvers: this.habit(it) }]));
  }

  /**
   * Gives each ally the closest thing to a fighter's plan that is legal for him. Returns those who have none.
   *
   * @param {DeclarePrompt} source
   * @param {DeclarePrompt[]} allies
   */
  async copy(source, allies) {
    const [{ maneuvers, standing }, phase] = [this.of(source), this.#phase];
    const ways = allies.map((ally) => waysToCopy(ally, maneuvers, source));
    const closest = allies.flatMap((ally, index) => (ways[index].length ? [itemOf(ally, ways[index][0])] : []));
    // One question does for a whole army, unless someone in it is refused.
    const found = (await this.#areLegal(closest))
      ? ways.map(([first]) => first)
      : await Promise.all(allies.map((ally, index) => this.firstLegal(ally, ways[index])));
    if (phase !== this.#phase) return allies;
    this.set(found.flatMap((own, index) => (own ? [[allies[index].combatant, { maneuvers: own, standing }]] : [])));
    return allies.filter((_, index) => !found[index]);
  }

  /**
   * @param {DeclarePrompt} prompt
   * @param {Declaration[]} ways
   */
  async firstLegal(prompt, ways) {
    for (const way of ways) if (await this.#areLegal([itemOf(prompt, way)])) return way;
  }

  /** @param {Item[]} items */
  async #areLegal(items) {
    try {
      if (items.length) await this.#try(items);
      return true;
    } catch (error) {
      if (error instanceof Illegal) return false;
      throw error;
    }
  }

  /** @type {(items: Item[], signal?: AbortSignal) => Promise<{ cost: number }>} */
  #try(items, signal) {
    return this.#table.combat.request("POST", "declarations", { body: { items }, query: { dry_run: true }, signal });
  }

  /**
   * The actions that a declaration would cost. The service is the judge, and refuses one that is illegal.
   *
   * @param {DeclarePrompt} prompt
   * @param {Declaration} maneuvers
   * @param {AbortSignal} [signal]
   * @returns {Promise<number>}
   */
  async costOf(prompt, maneuvers, signal) {
    return (await this.#try([itemOf(prompt, maneuvers)], signal)).cost;
  }

  /**
   * Sends the plans of all these, or of none. They stay, so that a withdrawal or an undo brings them back.
   *
   * @param {DeclarePrompt[]} prompts
   */
  async declare(prompts) {
    const items = prompts.map((it) => ({ combatant: it.combatant, prompt: it.id, ...this.of(it) }));
    await this.#table.combat.command("declarations", { items });
    const habits = prompts.map(({ combatant, step }, index) => [`${combatant}/${step}`, items[index].maneuvers]);
    this.#last.set(Object.fromEntries(habits));
  }
}
