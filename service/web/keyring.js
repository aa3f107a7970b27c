// Tokens are kept in the browser and out of the address, so that a copied link signs nobody in.
// A tab keeps its own, so a game master can try a player's link beside his.

import { recall, store } from "../shared/model/storage.js";

const OPERATOR = "operator";

/**
 * The id of the combat or campaign that gave this token out.
 *
 * @param {string} token
 */
export const issuerOf = (token) => /^((?:campaign-)?[0-9a-f]{20})\.\w+$/.exec(token)?.[1];

/**
 * The address of a combat or a campaign.
 *
 * @param {string} id
 */
export const placeOf = (id) => (id.startsWith("campaign-") ? { campaign: id } : { combat: id });

/**
 * Whether it can be sent at all. A link that was cut short in a chat ends in "…".
 *
 * @param {string} token
 */
export const wellFormed = (token) => /^[!-~]+$/.test(token);

/** @typedef {{ token: string, name: string, role: string, gm: boolean }} Known */

/**
 * The combats and campaigns that this browser has been let into, oldest first.
 *
 * @returns {Record<string, Known>}
 */
export const known = () => recall("localStorage", "combats") ?? {};

/**
 * The operator's key opens every combat, so it never outlives its tab.
 *
 * @returns {string | null}
 */
export const operatorKey = () => recall("sessionStorage", OPERATOR);

/**
 * The token for a place: this tab's before the browser's, and a fight's own before its campaign's.
 *
 * @param {{ combat?: string, campaign?: string }} place
 * @returns {string | null}
 */
export function tokenFor({ combat, campaign }) {
  const ids = [combat, campaign].filter((id) => id !== undefined);
  const held = [...ids.map((id) => recall("sessionStorage", id)), ...ids.map((id) => known()[id]?.token)];
  return held.find(Boolean) ?? operatorKey();
}

/** @param {string} token */
export function hold(token) {
  store("sessionStorage", issuerOf(token) ?? OPERATOR, token);
}

/**
 * Keeps a token that has proved good. A player's never displaces the game master's.
 *
 * @param {Known} entry
 */
export function keep(entry) {
  const id = issuerOf(entry.token);
  if (id && (entry.gm || !known()[id]?.gm)) store("localStorage", "combats", { ...known(), [id]: entry });
}

/** @param {string} token */
export function forget(token) {
  store("sessionStorage", issuerOf(token) ?? OPERATOR, null);
  const others = Object.entries(known()).filter(([, entry]) => entry.token !== token);
  store("localStorage", "combats", Object.fromEntries(others));
}
