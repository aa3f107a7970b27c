// The fragment says where we are: `#combat=ID&view=review&round=2&contest=41`. A campaign's fight also has `campaign`.

/** @typedef {Partial<Record<"token" | "campaign" | "combat" | "view" | "round" | "contest", string | number>>} Place */

/** The service's address, which has a path if it is served under one. */
export const SERVICE = new URL("..", import.meta.url).href;

/** @returns {Partial<Record<keyof Place, string>>} */
export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Place} place */
export function linkTo(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** @param {Place} place */
export function goTo(place) {
  location.hash = linkTo(place);
}

/**
 * Corrects the address, with no new entry in the history.
 *
 * @param {Place} place
 */
export function settleAt(place) {
  history.replaceState(null, "", linkTo(place));
}
