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

/**
 * Any JSON value on one line.
 *
 * @param {unknown} value
 * @returns {string}
 */
export function plain(value) {
  if (value == null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(plain).join(", ") || "none";
  if (typeof value !== "object") return words(String(value));
  return (
    Object.entries(value)
      .map(([name, part]) => `${words(name)} ${plain(part)}`)
      .join(", ") || "none"
  );
}

/** A declaration in any game: "attack → Björn (axe) + power blow". */
export function declared(
  /** @type {readonly import("../types.js").Maneuver[]} */ maneuvers,
  /** @type {(id: string) => string} */ nameOf,
  /** @type {(id: string) => string | undefined} */ weaponName = () => undefined,
) {
  const phrases = maneuvers.map(({ type, target, situation, ...rest }) => {
    const details = Object.entries({ ...rest, ...situation }).map(([name, value]) => {
      if (value === true) return words(name);
      return name === "weapon" ? (weaponName(String(value)) ?? plain(value)) : `${words(name)} ${plain(value)}`;
    });
    return words(type) + (target ? ` → ${nameOf(target)}` : "") + (details.length ? ` (${details.join(", ")})` : "");
  });
  return phrases.join(" + ") || "nothing";
}
