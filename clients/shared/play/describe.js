// A game's ids and declarations as people read them.

import { listed, title, words } from "../ui/words.js";

/** @import { Table } from "../model/table.js" */
/** @import { Fighter, Maneuver, Ruleset, State } from "../types.js" */

/** @typedef {{ fighter: (id: string) => string, thing: (id: string) => string }} Names */

/**
 * A condition, or the purpose of a roll, in the game's own words.
 *
 * @param {Ruleset} ruleset
 * @param {string} id
 */
export const wordFor = ({ wording }, id) => (Object.hasOwn(wording, id) ? wording[id] : words(id));

/**
 * The name of a weapon or the like on a sheet, if the viewer sees the sheet and it has one.
 *
 * @param {Pick<Fighter, "sheet"> | undefined} fighter
 * @param {string} id
 * @returns {string | undefined}
 */
export function nameOnSheet(fighter, id) {
  const things = Object.values(fighter?.sheet ?? {}).flatMap((value) => (Array.isArray(value) ? value : []));
  const thing = things.find((it) => it?.id === id);
  return thing && (thing.name ?? words(id));
}

/**
 * What to call the fighters, and the things on the sheet of one.
 *
 * @param {Table} table
 * @param {string} combatant
 * @returns {Names}
 */
export const namesFor = (table, combatant) => ({
  fighter: table.nameOf,
  thing: (id) => nameOnSheet(table.fighter(combatant), id) ?? words(id),
});

/**
 * A declaration in any game: "attack → Björn (axe) + power blow".
 *
 * @param {readonly Maneuver[]} maneuvers
 * @param {Names} names
 */
export function declared(maneuvers, names) {
  const phrases = maneuvers.map(({ type, target, targets = [], situation, ...rest }) => {
    const whom = [target ?? [], targets].flat().map(names.fighter);
    const details = Object.entries({ ...rest, ...situation }).map(([name, value]) => detail(name, value, names));
    return words(type) + (whom.length ? ` → ${listed(whom)}` : "") + (details.length ? ` (${details.join(", ")})` : "");
  });
  return phrases.join(" + ") || "nothing";
}

/** @type {(name: string, value: any, names: Names) => string} */
function detail(name, value, names) {
  if (value === true) return words(name);
  if (typeof value === "number") return `${words(name)} ${value}`;
  if (value?.x !== undefined) return `${words(name)} ${placeOf(value)}`;
  return [value].flat().map(names.thing).join(", ");
}

/** @param {{ x: number, y: number }} position */
export const placeOf = ({ x, y }) => `${x}, ${y} m`;

/** @param {Pick<State, "status" | "round" | "phase" | "winner">} state */
export function momentOf({ status, round, phase, winner }) {
  if (status === "setup") return "Setting up";
  if (status === "running") return `Round ${round} · Phase ${phase}`;
  if (winner) return `Victory for ${winner}`;
  return status === "closed" ? "The fight is over" : "Nobody is left standing";
}

/**
 * The first few names, and a count of the rest.
 *
 * @param {string[]} names
 */
export const someOf = (names) =>
  listed(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} others`] : names);

/**
 * Ids as the choices of a field, in the game's own words.
 *
 * @param {Ruleset} ruleset
 * @param {readonly string[]} ids
 */
export const worded = (ruleset, ids) => ids.map((id) => /** @type {const} */ ([id, title(wordFor(ruleset, id))]));
