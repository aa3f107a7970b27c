// Verifies an exported log, in a browser or in Node, with no server. docs/proof.md says what each check proves.

import { checkChain, checkReceipts, readReceipt } from "./chain.js";
import { checkDice } from "./dice.js";
import { interventionsIn } from "./interventions.js";
import { textOf } from "./lines.js";
import { readLog } from "./log.js";
import { readKey } from "./note.js";
import { Unreadable, verdict } from "./report.js";
import { checkSignature } from "./signature.js";

export { Unreadable };

/** @typedef {import("./report.js").Check} Check */

/**
 * @typedef {object} Evidence What you hold apart from the file.
 * @property {string[]} [receipts] Receipts that must be in the log.
 * @property {string[]} [signers] Keys from `/v1/signing-keys`, one of which must have signed the log.
 * @property {string[]} [checkpoints] Checkpoints kept from earlier, which the log must agree with.
 */

/**
 * @typedef {object} Report
 * @property {string} combat
 * @property {string} ruleset
 * @property {string} view `gm`, or the seat whose log it is.
 * @property {number} events
 * @property {number} withheld
 * @property {string} head
 * @property {boolean} has_checkpoint
 * @property {boolean} sound Whether no check failed.
 * @property {import("./report.js").Fault | null} first_fault
 * @property {{ chain: Check, dice: Check, rules: Check, receipt: Check, signature?: Check }} checks
 * @property {import("./interventions.js").Intervention[]} interventions
 */

/**
 * The report on an export. Rejects with `Unreadable` if the file is no log, or a receipt or key is not one.
 * @param {import("./lines.js").Source} file
 * @param {Evidence} [evidence]
 * @returns {Promise<Report>}
 */
export async function verify(file, { receipts = [], signers = [], checkpoints = [] } = {}) {
  const [hashes, keys] = [receipts.map(readReceipt), signers.map(readKey)];
  if (checkpoints.length > 0 && keys.length === 0)
    throw new Unreadable("A kept checkpoint needs the key that signed it.");
  const log = readLog(await textOf(file));
  const { check: chain, linked } = checkChain(log);
  const notReached = verdict("skipped", "Not checked, as the chain is broken.");
  /** @type {Report["checks"]} */
  const checks = {
    chain,
    dice: chain.fault ? notReached : checkDice(log),
    rules: chain.fault ? notReached : verdict("skipped", "Only `clashlog verify` plays the rules again."),
    receipt: checkReceipts(linked, hashes),
  };
  if (keys.length > 0) {
    checks.signature = chain.fault
      ? verdict("failed", "The chain is broken, so this is not a log that was signed.")
      : checkSignature(log, keys, checkpoints.map(asSigned));
  }
  const { combat, ruleset, view, head, checkpoint } = log.header;
  return {
    combat,
    ruleset,
    view,
    events: log.entries.length,
    withheld: log.entries.length - log.events.length,
    head,
    has_checkpoint: Boolean(checkpoint),
    sound: Object.values(checks).every(({ status }) => status !== "failed"),
    first_fault: chain.fault ?? checks.dice.fault,
    checks,
    interventions: checks.dice.fault || chain.fault ? [] : interventionsIn(log.events),
  };
}

/**
 * A note with its line ends as they were before a chat or an editor had it.
 * @param {string} note
 */
function asSigned(note) {
  const lines = note.trim().split(/\r\n?|\n/);
  return lines.map((line) => `${line.trim()}\n`).join("");
}
