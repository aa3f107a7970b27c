// A declaration in the making. All that it knows of the game is the prompt's list of legal maneuvers.

/** @import { DeclarePrompt, Legal, Maneuver } from "../types.js" */

export class Draft {
  /** @type {Maneuver[]} */
  maneuvers = [];

  /** @param {DeclarePrompt} prompt */
  constructor(prompt) {
    this.prompt = prompt;
  }

  get answerable() {
    return this.maneuvers.length > 0 || this.prompt.may_be_empty;
  }

  /**
   * The offer that a maneuver takes up.
   *
   * @param {Maneuver} maneuver
   */
  legal(maneuver) {
    return this.prompt.legal.find((legal) => covers(legal, maneuver));
  }

  /** @param {Legal} legal */
  takes(legal) {
    return this.maneuvers.some((maneuver) => covers(legal, maneuver));
  }

  /** @param {string} type */
  has(type) {
    return this.maneuvers.some((maneuver) => maneuver.type === type);
  }

  /**
   * Whether it could be added with nothing taken away.
   *
   * @param {Legal} legal
   */
  fits(legal) {
    return this.maneuvers.every(({ type }) => legal.combines_with?.includes(type));
  }

  /** @param {Legal} legal */
  toggle(legal) {
    if (this.takes(legal)) this.#keep((maneuver) => !covers(legal, maneuver));
    else this.add(legal);
  }

  /**
   * What it cannot stand beside makes way, and what it cannot do without comes along.
   *
   * @param {Legal} legal
   */
  add(legal) {
    this.maneuvers = this.maneuvers.filter(({ type }) => legal.combines_with?.includes(type));
    const example = structuredClone(/** @type {Maneuver[]} */ (legal.example));
    if (this.#supported(legal)) {
      this.maneuvers.push(example.findLast(({ type }) => type === legal.type) ?? { type: legal.type });
    } else {
      this.maneuvers.push(...example.filter(({ type }) => type === legal.type || !this.has(type)));
    }
    this.#keep(() => true);
  }

  /** @param {Maneuver} maneuver */
  remove(maneuver) {
    this.#keep((other) => other !== maneuver);
  }

  /** @param {number} index */
  moveUp(index) {
    this.maneuvers.splice(index - 1, 2, this.maneuvers[index], this.maneuvers[index - 1]);
  }

  /**
   * Whether an earlier declaration, or another fighter's, could be this one's.
   *
   * @param {readonly Maneuver[]} maneuvers
   */
  allows(maneuvers) {
    if (!maneuvers.length) return this.prompt.may_be_empty;
    return maneuvers.every((maneuver) => {
      const [legal, { target, weapon }] = [this.legal(maneuver), maneuver];
      return legal && (!target || legal.targets?.includes(target)) && (!weapon || legal.weapons?.includes(weapon));
    });
  }

  /** @param {Legal} legal */
  #supported(legal) {
    return legal.alone || (legal.needs ?? []).some((type) => this.has(type));
  }

  /** @param {(maneuver: Maneuver) => boolean} wanted */
  #keep(wanted) {
    this.maneuvers = this.maneuvers.filter(wanted);
    this.maneuvers = this.maneuvers.filter((maneuver) => {
      const legal = this.legal(maneuver);
      return legal && this.#supported(legal);
    });
  }
}

/**
 * The fields that tell a labelled offer from others of its type. Each has one value, so it needs no control.
 *
 * @param {Legal} legal
 */
export const fixedIn = ({ label, fields = [] }) =>
  label ? fields.filter(({ kind, required, choices }) => kind === "choice" && required && choices?.length === 1) : [];

/** @type {(legal: Legal, maneuver: Maneuver) => boolean} */
const covers = (legal, maneuver) =>
  legal.type === maneuver.type && fixedIn(legal).every(({ name, choices }) => valueAt(maneuver, name) === choices?.[0]);

/**
 * @param {Maneuver} maneuver
 * @param {string} path such as `part`, or `situation.surprise`
 */
export function valueAt(maneuver, path) {
  const [outer, inner] = path.split(".");
  return inner ? maneuver[outer]?.[inner] : maneuver[outer];
}

/**
 * `undefined` leaves the field out.
 *
 * @param {Maneuver} maneuver
 * @param {string} path
 * @param {unknown} value
 */
export function setValue(maneuver, path, value) {
  const [outer, inner] = path.split(".");
  const holder = inner ? (maneuver[outer] ??= {}) : maneuver;
  if (value === undefined) delete holder[inner ?? outer];
  else holder[inner ?? outer] = value;
  if (inner && !Object.keys(holder).length) delete maneuver[outer];
}
