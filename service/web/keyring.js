// Tokens are kept in the browser and out of the address, so that a copied link signs nobody in.
// A tab goes by the link that was last opened in it, so a game master can try a player's link beside his own.

import { forgetAll, recall, store } from "../shared/model/storage.js";

/** @typedef {{ combat?: string, campaign?: string }} Whereabouts */
/** @typedef {{ token: string, name: string, role: string, gm: boolean }} Known */

const [KEY, OPENED, KNOWN] = ["operator", "opened", "combats"];

/**
 * The id of the combat or campaign that gave this token out. A key has none.
 *
 * @param {string} token
 */
export const issuerOf = (token) => /^((?:campaign-)?[0-9a-f]{20})\.\w+$/.exec(token)?.[1];

/** @param {string} id */
export const isCampaign = (id) => id.startsWith("campaign-");

/**
 * The address of a combat or a campaign.
 *
 * @param {string} id
 * @returns {Whereabouts}
 */
export const placeOf = (id) => (isCampaign(id) ? { campaign: id } : { combat: id });

/**
 * Whether it can be sent at all. A link that was cut short in a chat ends in "…".
 *
 * @param {string} token
 */
export const wellFormed = (token) => /^[!-~]+$/.test(token);

/**
 * The combats and campaigns that this browser has been let into, by id. The last that it visited is last.
 *
 * @returns {Record<string, Known>}
 */
export const known = () => recall("localStorage", KNOWN) ?? {};

/**
 * A key opens many combats, so it never outlives its tab.
 *
 * @returns {string | null}
 */
export const heldKey = () => recall("sessionStorage", KEY);

/**
 * The token of the link that was last opened in this tab.
 *
 * @returns {string | null}
 */
export const opened = () => recall("sessionStorage", OPENED);

/** @param {string | null} token */
export const hold = (token) => store("sessionStorage", OPENED, token);

/** @param {Whereabouts} place */
const idsOf = ({ combat, campaign }) => [campaign, combat].filter((id) => id !== undefined);

/** @param {(string | null | undefined | false)[]} tokens */
const distinct = (tokens) => [...new Set(tokens)].filter((token) => typeof token === "string");

/**
 * The tokens that may show a place as its game master sees it.
 *
 * @param {Whereabouts} place
 */
export function masterTokensFor(place) {
  const kept = known();
  return distinct([...idsOf(place).map((id) => kept[id]?.gm && kept[id].token), heldKey()]);
}

/**
 * The tokens to try for a place, in order: this tab's link, a game master's, and a player's.
 *
 * @param {Whereabouts} place
 */
export function tokensFor(place) {
  const [ids, kept, link] = [idsOf(place), known(), opened()];
  const issuer = link && issuerOf(link);
  // An address that names no campaign may still be of one's fight.
  const campaigns = place.combat && !place.campaign ? Object.keys(kept).filter(isCampaign).reverse() : [];
  const fits = !issuer || ids.includes(issuer) || campaigns.includes(issuer);
  return distinct([
    fits && link,
    ...masterTokensFor(place),
    ...[...ids.toReversed(), ...campaigns].map((id) => kept[id]?.token),
  ]);
}

/** @param {string} key one that has proved good */
export const keepKey = (key) => store("sessionStorage", KEY, key);

/**
 * Keeps a token that has proved good. A player's never displaces the game master's.
 *
 * @param {Known} entry
 */
export function keep(entry) {
  const id = issuerOf(entry.token);
  if (!id) return;
  const { [id]: before, ...others } = known();
  if (entry.gm || !before?.gm) store("localStorage", KNOWN, { ...others, [id]: entry });
}

/** @type {(id: string, name: string) => void} */
export function keepName(id, name) {
  const kept = known();
  if (kept[id] && kept[id].name !== name) store("localStorage", KNOWN, { ...kept, [id]: { ...kept[id], name } });
}

/** @param {string} token */
export function forget(token) {
  for (const name of [KEY, OPENED]) if (recall("sessionStorage", name) === token) store("sessionStorage", name, null);
  const others = Object.entries(known()).filter(([, entry]) => entry.token !== token);
  store("localStorage", KNOWN, Object.fromEntries(others));
}

/**
 * Forgets the link to a combat or a campaign, and those of its seats.
 *
 * @param {string} id
 */
export function forgetPlace(id) {
  const token = known()[id]?.token;
  if (token) forget(token);
  store("localStorage", `seats/${id}`, null);
}

/**
 * The token that this browser was last given for a seat. It may have been replaced since.
 *
 * @type {(log: string, seat: string) => string | undefined}
 */
export const seatToken = (log, seat) => recall("localStorage", `seats/${log}`)?.[seat];

/**
 * The service keeps no token, so only the browser that was given a seat's can show its link again.
 *
 * @param {string} log a combat's or a campaign's id
 * @param {readonly { id: string, token: string }[]} seats
 */
export function keepSeats(log, seats) {
  const given = Object.fromEntries(seats.map(({ id, token }) => [id, token]));
  store("localStorage", `seats/${log}`, { ...recall("localStorage", `seats/${log}`), ...given });
}

const [announcements, news] = [new BroadcastChannel("clashlog:sign-out"), new BroadcastChannel("clashlog:sign-out")];

/** Forgets every token, link and draft, in all of this browser's tabs. */
export function signOut() {
  forgetEverything();
  announcements.postMessage(null);
}

function forgetEverything() {
  forgetAll("localStorage");
  forgetAll("sessionStorage");
}

/** @param {() => void} listener called when any tab has signed out, this one included */
export function onSignOut(listener) {
  news.addEventListener("message", () => {
    forgetEverything(); // the news can outrun the other tab's change to the shared storage
    listener();
  });
}
