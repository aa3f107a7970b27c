// Ids and figures as people read them.

/**
 * `off_hand_attack` is "off hand attack".
 *
 * @param {string | number} id
 */
export const words = (id) =>
  String(id)
    .replace(/_/g, " ")
    .replace(/:/g, ": ")
    .replace(/\bhp\b/, "HP");

/** @param {string | number} id */
export const title = (id) => words(id).replace(/^./, (first) => first.toUpperCase());

/** @param {number} value */
export const signed = (value) => (value < 0 ? `−${-value}` : `+${value}`);

/** @param {number} share */
export const percent = (share) => `${(share * 100).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * `[6, 6, 20]` is "2d6 + 1d20".
 *
 * @param {readonly number[]} dice
 */
export const notation = (dice) =>
  [...new Set(dice)].map((sides) => `${dice.filter((die) => die === sides).length}d${sides}`).join(" + ");
