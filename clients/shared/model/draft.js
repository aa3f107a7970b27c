// Input that has not been sent yet. It outlives a redraw, a look at another tab and a reload.

import { signal, useMemo } from "../vendor/preact.js";
import { recall, store } from "./storage.js";

/** @template {object} T */
export class Draft {
  #name;
  #initial;
  #entered;

  /**
   * @param {string} name says whose input it is, and for what: `${table.id}/declare/${prompt.id}`
   * @param {T} initial
   */
  constructor(name, initial) {
    this.#name = `draft/${name}`;
    this.#initial = initial;
    this.#entered = signal(/** @type {Partial<T>} */ (recall("sessionStorage", this.#name) ?? {}));
  }

  /**
   * What has been entered, over the defaults. A field that was never touched follows its default.
   *
   * @returns {T}
   */
  get value() {
    return { ...this.#initial, ...this.#entered.value };
  }

  /** Only the fields that have been touched. */
  get entered() {
    return this.#entered.value;
  }

  /** @param {T} initial */
  withDefaults(initial) {
    this.#initial = initial;
    return this;
  }

  /** @param {Partial<T>} changes */
  set(changes) {
    this.#entered.value = { ...this.#entered.peek(), ...changes };
    store("sessionStorage", this.#name, this.#entered.peek());
  }

  clear() {
    this.#entered.value = {};
    store("sessionStorage", this.#name, null);
  }

  /**
   * The props that tie a control to one field.
   *
   * @template {keyof T & string} K
   * @param {K} name
   */
  field(name) {
    const onValue = (/** @type {T[K]} */ value) => this.set(/** @type {Partial<T>} */ (Object({ [name]: value })));
    return { name, value: this.value[name], onValue };
  }
}

/**
 * The draft of this name. Clear it once it has been sent.
 *
 * @template {object} T
 * @param {string} name
 * @param {T} defaults
 */
export const useDraft = (name, defaults) => useMemo(() => new Draft(name, defaults), [name]).withDefaults(defaults);
