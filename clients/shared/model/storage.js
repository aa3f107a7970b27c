// What the browser keeps for us: `sessionStorage` for one tab, and `localStorage` for all of them.

/** @typedef {"sessionStorage" | "localStorage"} Area */

const PREFIX = "clashlog:";

/** A browser that is set to keep nothing throws on any use of storage. Then a value lasts until a reload. */
const unkept = new Map();

/**
 * @param {Area} area
 * @param {string} name
 * @returns {any} null if nothing is stored
 */
export function recall(area, name) {
  try {
    return JSON.parse(window[area].getItem(PREFIX + name) ?? "null");
  } catch {
    return unkept.get(`${area}:${name}`) ?? null;
  }
}

/**
 * @param {Area} area
 * @param {string} name
 * @param {unknown} value null forgets it
 */
export function store(area, name, value) {
  try {
    if (value === null) window[area].removeItem(PREFIX + name);
    else window[area].setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    unkept.set(`${area}:${name}`, value);
  }
}

/**
 * Forgets all that we stored there, and nothing that another page of the origin did.
 *
 * @param {Area} area
 */
export function forgetAll(area) {
  try {
    for (const name of Object.keys(window[area])) if (name.startsWith(PREFIX)) window[area].removeItem(name);
  } catch {
    unkept.clear();
  }
}
