// The fragment says where we are: `#combat=ID&view=review&round=2&contest=41`. A campaign's fight also has `campaign`.

import { signal } from "../shared/vendor/preact.js";

/** @typedef {Partial<Record<"token" | "campaign" | "combat" | "view" | "round" | "contest", string | number>>} Place */
/** @typedef {Partial<Record<keyof Place, string>>} Address */

/** @returns {Address} */
const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

const address = signal(read());
addEventListener("hashchange", () => (address.value = read()));

/** Where we are. A component that asks is drawn again when that changes. */
export const here = () => address.value;

/** @param {Place} place */
export function linkTo(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

let publicUrl = "";

/** @param {string} url where players reach the service, which may not be where this browser does */
export const setPublicUrl = (url) => void (publicUrl = url);

/**
 * A whole link, to be copied and handed to someone else.
 *
 * @param {Place} place
 */
export const publicLink = (place) => `${publicUrl}/${linkTo(place)}`;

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
  address.value = read();
}
