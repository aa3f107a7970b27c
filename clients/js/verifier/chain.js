// The checks that rest on hashes alone: the chain, where a fork left its origin, and receipts.

import { hashOf } from "./log.js";
import { counted, failedAt, Unreadable, verdict } from "./report.js";
import { isWellFormed } from "./shapes.js";

/** @import { Entry, Header, Log } from "./log.js" */
/** @import { Check } from "./report.js" */

const GENESIS = "0".repeat(64);

/**
 * Check that every event is linked to the one before, and that the header agrees.
 * @param {Log} log
 * @returns {{ check: Check, linked: Entry[] }} `linked` are the entries before the first break.
 */
export function checkChain(log) {
  const { header, entries } = log;
  let head = GENESIS;
  for (const [index, entry] of entries.entries()) {
    const problem = problemWith(entry, index + 1, head, header);
    if (problem) return { check: failedAt(index + 1, entry.line, problem), linked: entries.slice(0, index) };
    head = entry.hash;
  }
  const passed = verdict("passed", `Each of ${counted(entries.length, "event")} is linked to all before it.`);
  return { check: headerFault(log) ?? forkFault(log) ?? passed, linked: entries };
}

/** @param {Entry} entry @param {number} seq @param {string} head @param {Header} header */
function problemWith({ event, ...entry }, seq, head, header) {
  if (entry.seq !== seq) return `Event ${entry.seq} stands where ${seq} belongs; one was dropped, added or moved.`;
  if (entry.hash !== hashOf(head + entry.digest)) {
    return `Event ${seq} does not match its hash; it was changed after it was written.`;
  }
  if (!event) return header.view === "gm" && `Event ${seq} is withheld, though the header says that the log is full.`;
  if (!isWellFormed(event)) return `Event ${seq} lacks a field, or has one of the wrong kind.`;
  if (event.seq !== seq)
    return `Event ${seq} calls itself ${JSON.stringify(event.seq)}; one was dropped, added or moved.`;
  const misplaced = (event.type === "opened") !== (seq === 2);
  return misplaced && `Event ${seq} is out of place; the second event, and no other, opens the combat.`;
}

/** @param {Log} log */
function headerFault({ header, entries, events }) {
  const last = entries.at(-1) ?? { line: 1, seq: 0, hash: GENESIS };
  const surplus = entries[header.events];
  if (surplus)
    return failedAt(surplus.seq, surplus.line, `The header announces ${header.events} events, and more follow.`);
  if (last.seq !== header.events) {
    return failedAt(
      last.seq + 1,
      last.line,
      `The log is cut off after event ${last.seq}; the header announces ${header.events}.`,
    );
  }
  if (last.hash !== header.head)
    return failedAt(last.seq, last.line, "The last event's hash is not the header's `head`.");
  const opened = entries[1]?.event;
  if (!opened) return failedAt(2, last.line, "The log lacks event 2, which opens the combat.");
  const named = events.findLast((event) => event.type === "forked") ?? opened;
  if (header.combat !== named.id || header.ruleset !== opened.ruleset || (opened.format ?? 1) !== 1) {
    return failedAt(named.seq, 1, "The header names another combat, rule set or format than the log does.");
  }
}

/** @param {Log} log */
function forkFault({ entries, events }) {
  let combat = entries[1].event?.id;
  for (const { seq, id, origin } of events.filter((event) => event.type === "forked")) {
    if (origin.combat !== combat || origin.seq !== seq - 2 || origin.receipt !== entries[seq - 3]?.hash) {
      return failedAt(seq, entries[seq - 1].line, `Event ${seq} forks from another log than the one before it.`);
    }
    combat = id;
  }
}

/**
 * A receipt as typed or pasted. With fewer than 16 digits, a forger could search for a log to fit it.
 * @param {string} text
 */
export function readReceipt(text) {
  const receipt = /^["']*([0-9a-f]{16,64})["']*$/.exec(text.trim().toLowerCase())?.[1];
  if (!receipt) throw new Unreadable("A receipt is 64 hexadecimal digits, or at least the first 16 of them.");
  return receipt;
}

/**
 * Check that each receipt is the hash of a linked event.
 * @param {Entry[]} linked
 * @param {string[]} receipts
 */
export function checkReceipts(linked, receipts) {
  if (receipts.length === 0)
    return verdict("skipped", "None given. A receipt shows that the log was not rewritten or cut off.");
  let vouched = 0;
  for (const receipt of receipts) {
    const entry = linked.find(({ hash }) => hash.startsWith(receipt));
    const why = "the log was rewritten or cut off before it, or it is another combat's.";
    if (!entry) return verdict("failed", `Receipt ${receipt} is not in the chain: ${why}`);
    vouched = Math.max(vouched, entry.seq);
  }
  const later = linked.length - vouched;
  const limits = later ? [`No receipt covers the ${counted(later, "event")} after that.`] : [];
  return verdict("passed", `Events 1 to ${vouched} are as they were when the receipt was given.`, limits);
}
