// An export's header and lines, and the hashes of its events.

import { damaged, objectsIn } from "./lines.js";
import { Unreadable } from "./report.js";
import { bytesToHex, sha256, utf8ToBytes } from "./vendor/noble.js";

/** @typedef {Record<string, any>} Event */
/** @typedef {{ line: number, seq: number, hash: string, digest: string, event?: Event }} Entry */
/** @typedef {Record<"combat" | "ruleset" | "view" | "head", string> & { events: number, checkpoint?: string }} Header */
/** @typedef {{ header: Header, entries: Entry[], events: Event[] }} Log `events` are those not withheld. */

const FORMAT = 1;

/** @type {(value: unknown) => boolean} */
const isHash = (value) => typeof value === "string" && /^[0-9a-f]{64}$/.test(value);

/** @type {(text: string) => string} */
export const hashOf = (text) => bytesToHex(sha256(utf8ToBytes(text)));

/** @type {(event: Event) => string} */
export const digestOf = (event) => hashOf(canonical(event));

/**
 * The form of RFC 8785, which writes numbers and strings as JavaScript does.
 * @param {any} value
 * @returns {string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError("a number is not finite");
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/**
 * The log in a text, whose chain is not checked yet.
 * @param {string} text
 * @returns {Log}
 */
export function readLog(text) {
  const objects = objectsIn(text);
  const first = objects.next().value;
  if (!first) throw new Unreadable("The file is empty.");
  const header = readHeader(first.line, first.value);
  const entries = Array.from(objects, ({ line, value }) => readEntry(line, value));
  return { header, entries, events: entries.flatMap((entry) => entry.event ?? []) };
}

/** @param {number} line @param {any} header @returns {Header} */
function readHeader(line, header) {
  if (header.format !== "clashlog") {
    throw damaged(line, 'this is not a Clashlog export, whose first line has "format": "clashlog".');
  }
  const { version = FORMAT, combat, ruleset, view, checkpoint = "", events, head } = header;
  if (version !== FORMAT) {
    throw damaged(line, `the log is of format ${JSON.stringify(version)}, and this verifier reads format ${FORMAT}.`);
  }
  const texts = [combat, ruleset, view, checkpoint];
  if (!texts.every((text) => typeof text === "string") || !Number.isInteger(events) || !isHash(head)) {
    throw damaged(line, "the header is wrong.");
  }
  return header;
}

/** @param {number} line @param {any} value @returns {Entry} */
function readEntry(line, { seq, hash, event, digest, ...others }) {
  if ("format" in others) throw damaged(line, "a second log begins here. Keep each in a file of its own.");
  const isWhole = event ? typeof event === "object" && !digest : isHash(digest);
  if (!isWhole || !Number.isInteger(seq) || !isHash(hash) || Object.keys(others).length > 0) {
    throw damaged(line, "an event's line has `seq`, `hash`, and either `event` or `digest`.");
  }
  try {
    return event ? { line, seq, hash, event, digest: digestOf(event) } : { line, seq, hash, digest };
  } catch (error) {
    throw damaged(line, `${/** @type {Error} */ (error).message}.`);
  }
}
