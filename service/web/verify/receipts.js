// The receipts that this browser keeps as a log grows. Each pins the log up to its event, so that a later rewrite shows.

import { recall, store } from "../../shared/model/storage.js";

/** @typedef {{ receipt: string, at: number }} Receipt `at` is when it came, by the browser's clock */

const MAX_LOGS = 100;
const MAX_RECEIPTS = 100;
const DIGITS = 32;

/** @type {(log: string) => Receipt[]} */
export const receiptsOf = (log) => recall("localStorage", `receipts/${log}`) ?? [];

/** @param {{ id: string, on(kind: "receipt", listener: (news: { receipt: string }) => void): unknown }} log a fight or a campaign */
export function keepReceipts(log) {
  log.on("receipt", ({ receipt }) => keep(log.id, { receipt: receipt.slice(0, DIGITS), at: Date.now() }));
}

/** @type {(log: string, given: Receipt) => void} */
function keep(log, given) {
  let kept = receiptsOf(log);
  if (kept.some(({ receipt }) => receipt === given.receipt)) return;
  if (!kept.length) makeRoomFor(log);
  // The latest alone would not do: it might be of a log that has already been rewritten.
  if (kept.length >= MAX_RECEIPTS) kept = kept.filter((_, index) => index % 2 === 0 || index > MAX_RECEIPTS / 2);
  store("localStorage", `receipts/${log}`, [...kept, given]);
}

/** @param {string} log */
function makeRoomFor(log) {
  /** @type {string[]} */
  const logs = [...(recall("localStorage", "receipts") ?? []), log];
  for (const oldest of logs.slice(0, -MAX_LOGS)) store("localStorage", `receipts/${oldest}`, null);
  store("localStorage", "receipts", logs.slice(-MAX_LOGS));
}
