// Checks a log against signed checkpoints: the one in its header, and any that were kept from earlier.

import { BadNote, openNote } from "./note.js";
import { counted, verdict } from "./report.js";

/** @import { Log } from "./log.js" */
/** @import { VerifierKey } from "./note.js" */
/** @typedef {ReturnType<typeof open>} Checkpoint */

const CHECKPOINT =
  /^clashlog checkpoint\n(\S+)\n([1-9]\d{0,8})\n([0-9a-f]{64})\nopened (\S+)\n((?:restored [1-9]\d{0,8} \S+\n)*)(?:[^\n]+\n)*$/;

/** Ends the check. The message is its summary. */
class NotVouchedFor extends Error {}

/**
 * Check that one of `signers` signed this very log, and that it agrees with the `kept` checkpoints.
 * @param {Log} log A log whose chain is whole.
 * @param {VerifierKey[]} signers
 * @param {string[]} kept
 */
export function checkSignature(log, signers, kept) {
  try {
    const own = ownCheckpoint(log, signers);
    const others = kept.map((note) => open(note, signers, "A kept checkpoint"));
    for (const other of others) requireAgreement(log, other, own);
    const latest = own ?? others.sort((one, other) => other.seq - one.seq)[0];
    // Or a forger would only have to take the checkpoint out.
    if (!latest) return verdict("failed", "The log is unsigned: it has no checkpoint.");
    const status = latest.seq === log.entries.length ? "passed" : "partial";
    return verdict(status, `Events 1 to ${latest.seq} are as the service signed them.`, limitsOf(log, latest));
  } catch (error) {
    if (error instanceof NotVouchedFor) return verdict("failed", error.message);
    throw error;
  }
}

/** @param {string} note @param {VerifierKey[]} signers @param {string} called */
function open(note, signers, called) {
  try {
    const found = CHECKPOINT.exec(openNote(note, signers));
    if (!found) throw new BadNote("is a signed note of something else.");
    const [, combat, seq, receipt, opened, restored] = found;
    const restores = [...restored.matchAll(/ (\d+) (\S+)/g)].map(([, at, time]) => ({ seq: Number(at), time }));
    return { combat, seq: Number(seq), receipt, opened, restores };
  } catch (error) {
    throw error instanceof BadNote ? new NotVouchedFor(`${called} ${error.message}`) : error;
  }
}

/** @param {Log} log @param {VerifierKey[]} signers */
function ownCheckpoint({ header }, signers) {
  if (!header.checkpoint) return undefined;
  const own = open(header.checkpoint, signers, "The checkpoint");
  if (own.combat !== header.combat) throw new NotVouchedFor(`The checkpoint is of another combat, ${own.combat}.`);
  if (own.seq > header.events)
    throw new NotVouchedFor(`The log is cut off after event ${header.events}; ${own.seq} were signed.`);
  if (own.seq !== header.events || own.receipt !== header.head) {
    throw new NotVouchedFor("The log is not the one that was signed; it was changed or added to.");
  }
  return own;
}

/** @param {Log} log @param {Checkpoint} kept @param {Checkpoint | undefined} own */
function requireAgreement(log, kept, own) {
  if (log.entries[kept.seq - 1]?.hash === kept.receipt) return;
  throw new NotVouchedFor(`The kept checkpoint of event ${kept.seq} is not in the chain: ${whyNot(log, kept, own)}`);
}

/** @param {Log} log @param {Checkpoint} kept @param {Checkpoint | undefined} own */
function whyNot(log, kept, own) {
  /** @type {(checkpoint: Checkpoint) => string} */
  const restoresBefore = ({ restores }) => JSON.stringify(restores.filter(({ seq }) => seq < kept.seq));
  if (kept.combat !== log.header.combat) return `it is of another combat, ${kept.combat}.`;
  if (own && own.opened !== kept.opened) return "the service erased that combat, and opened this one under its id.";
  if (own && restoresBefore(own) !== restoresBefore(kept)) return "the service went back to a backup, and says so.";
  if (kept.seq > log.entries.length) return "the log ends before it.";
  return own ? "the service signed both, which proves that it rewrote the log." : "the log was rewritten.";
}

/** @param {Log} log @param {Checkpoint} signed */
function limitsOf(log, signed) {
  const limits = signed.restores.map(
    ({ seq, time }) => `At ${time} the service went back to a backup that ended at event ${seq}.`,
  );
  const origin = log.events.findLast(({ type, seq }) => type === "forked" && seq <= signed.seq)?.origin;
  if (origin) limits.push(`Events 1 to ${origin.seq} were copied from ${origin.combat}, which may be an import.`);
  const later = log.entries.length - signed.seq;
  if (later) limits.push(`No checkpoint covers the ${counted(later, "event")} after that.`);
  return limits;
}
