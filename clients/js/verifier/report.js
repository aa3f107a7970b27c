// What the checks answer with. The shapes are those of `clashlog verify --json`.

/** @typedef {{ seq: number, line: number, why: string }} Fault */

/**
 * @typedef {object} Check
 * @property {"passed" | "partial" | "skipped" | "failed"} status
 * @property {string} summary
 * @property {string[]} limits What it could not cover.
 * @property {Fault | null} fault The event at which it failed.
 */

/** A file that is no log, or a receipt or key that is not one. */
export class Unreadable extends Error {
  name = "Unreadable";
}

/** Ends a check at its first bad event. The message completes a sentence that begins "Event 12". */
export class BadEvent extends Error {
  /** @param {number} seq @param {string} why */
  constructor(seq, why) {
    super(why);
    this.seq = seq;
  }
}

/** @type {(status: Check["status"], summary: string, limits?: string[]) => Check} */
export const verdict = (status, summary, limits = []) => ({ status, summary, limits, fault: null });

/** @type {(seq: number, line: number, why: string) => Check} */
export const failedAt = (seq, line, why) => ({ ...verdict("failed", why), fault: { seq, line, why } });

/** @type {(number: number) => string} */
export const figure = (number) => number.toLocaleString("en");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
