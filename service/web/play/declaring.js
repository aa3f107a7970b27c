// One fighter's declaration: the picker, its price, and the buttons that send it.

import { recall, store } from "../keyring.js";
import { button, fill, h } from "../ui/dom.js";
import { checkbox, form, submit, tick } from "../ui/forms.js";
import { explain, reporting } from "../ui/notices.js";
import { latest } from "../ui/regions.js";
import { counted, declared, listed } from "../ui/words.js";
import { Draft } from "./draft.js";
import { showOdds } from "./odds.js";
import { picker } from "./picker.js";

/** @import { Table } from "../table.js" */
/** @import { DeclarePrompt, Maneuver } from "../types.js" */

export class Declaring {
  #table;
  #picker;
  #price = h("p", { class: "hint price", "aria-live": "polite" });
  #standing = checkbox();
  #send = submit("Declare");

  /**
   * @param {Table} table
   * @param {DeclarePrompt} prompt
   * @param {() => void} changed
   */
  constructor(table, prompt, changed) {
    this.#table = table;
    this.draft = new Draft(prompt);
    const quote = latest(() => this.#quote());
    const odds = button(
      "Odds",
      reporting(() => showOdds(table, this.draft)),
    );
    this.#picker = picker(table, this.draft, () => {
      odds.hidden = !this.draft.maneuvers.some(({ target }) => target);
      this.#send.disabled = !this.draft.answerable;
      const idle = this.draft.answerable && !this.draft.maneuvers.length;
      this.#send.textContent = idle ? "Declare nothing" : "Declare";
      this.#send.classList.toggle("primary", !idle);
      quote();
      changed();
    });
    const last = this.last;
    const said = last && declared(last, table.nameOf, table.weaponNames(this.draft.prompt.combatant));
    const again = last && button(["Same again: ", h("small", {}, said)], () => this.take(last));
    this.element = form(
      () => declare(table, [this]),
      { class: "stack", "aria-label": `Declare for ${table.nameOf(prompt.combatant)}` },
      again && h("div", { class: "again" }, again),
      this.#picker.element,
      h("div", { class: "actions" }, this.#send, odds, tick("Standing order", this.#standing), this.#price),
    );
  }

  /**
   * A correction or a newcomer changes what is legal without ending the phase.
   *
   * @param {DeclarePrompt} prompt
   */
  follow(prompt) {
    if (JSON.stringify(prompt) === JSON.stringify(this.draft.prompt)) return;
    this.draft.prompt = prompt;
    this.take(this.draft.maneuvers.filter((maneuver) => this.draft.allows([maneuver])));
  }

  /** @param {readonly Maneuver[]} maneuvers */
  take(maneuvers) {
    this.draft.maneuvers = structuredClone([...maneuvers]);
    this.#picker.draw();
  }

  /**
   * What he last declared in such a phase, if he could declare it now.
   *
   * @returns {Maneuver[] | null}
   */
  get last() {
    const maneuvers = recall("sessionStorage", this.#memory);
    return maneuvers?.length && this.draft.allows(maneuvers) ? maneuvers : null;
  }

  get item() {
    const { maneuvers, prompt } = this.draft;
    return { combatant: prompt.combatant, prompt: prompt.id, maneuvers, standing: this.#standing.checked };
  }

  /** Returns a way to take it back. */
  remember() {
    const before = recall("sessionStorage", this.#memory);
    store("sessionStorage", this.#memory, this.draft.maneuvers);
    return () => store("sessionStorage", this.#memory, before);
  }

  get #memory() {
    return `${this.#table.id}/${this.draft.prompt.combatant}/${this.draft.prompt.step}`;
  }

  /** A target is filled in unasked, and on a phone its menu may be out of sight when Declare is not. */
  get #aim() {
    const { draft } = this;
    const chosen = draft.maneuvers.filter((maneuver) => (draft.legal(maneuver)?.targets?.length ?? 0) > 1);
    const targets = [...new Set(chosen.flatMap(({ target, targets }) => [target ?? [], targets ?? []].flat()))];
    return targets.length > 0 && `→ ${listed(targets.map(this.#table.nameOf))} · `;
  }

  /** The service is the judge: a dry run gives the cost, or the rule that stands in the way. */
  async #quote() {
    if (!this.draft.maneuvers.length) return fill(this.#price);
    try {
      const { cost } = await this.#table.combat.request("POST", "declarations", {
        body: this.item,
        query: { dry_run: true },
      });
      fill(this.#price, this.#aim, cost ? `Costs ${counted(cost, "action")}` : "Costs no action");
    } catch (error) {
      fill(this.#price, h("span", { class: "problem" }, explain(error)));
    }
  }
}

/**
 * All or none.
 *
 * @param {Table} table
 * @param {Declaring[]} forms
 */
export async function declare(table, forms) {
  const forgets = forms.map((each) => each.remember()); // first, since the answer draws the next phase's forms
  const items = forms.map(({ item }) => item);
  try {
    await table.combat.command("declarations", items.length > 1 ? { items } : items[0]);
  } catch (error) {
    for (const forget of forgets) forget();
    throw error;
  }
}
