// Reads JSON Lines as people save them: gzipped, in UTF-16, with any line ends, blank lines or indents.

import { figure, Unreadable } from "./report.js";

const MAX_BYTES = 512 * 2 ** 20;
const MAX_DEPTH = 500;
// A whole string, a line end, or any other one character that is not blank.
const TOKEN = /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"|\r\n?|[^ \t]/g;

/** @typedef {string | Uint8Array | ArrayBuffer | Blob} Source */

/** @type {(line: number, problem: string) => Unreadable} */
export const damaged = (line, problem) => new Unreadable(`Line ${line}: ${problem}`);

/**
 * The text of a file.
 * @param {Source} source
 */
export async function textOf(source) {
  if (typeof source === "string") return source.replace(/^\ufeff/, "");
  const file = new Blob([/** @type {BlobPart} */ (source)]);
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const zipped = first === 0x1f && second === 0x8b;
  const bytes = await readAll(zipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream());
  const encoding = [0, 0xfe].includes(bytes[0])
    ? "utf-16be"
    : bytes[0] === 0xff || bytes[1] === 0
      ? "utf-16le"
      : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable("This is not text. Save the file as UTF-8, or export it again.");
  }
}

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
async function readAll(stream) {
  const reader = stream.getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES;) {
    const { value } = await reader.read().catch(() => Promise.reject(new Unreadable("The file is damaged.")));
    if (!value) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new Unreadable(`The log is over ${figure(MAX_BYTES)} bytes long, unzipped.`);
}

/**
 * Each JSON object in a text, with the line on which it begins. An object with a key twice is refused:
 * `JSON.parse` would keep the last, while a reader may be shown the first.
 * @param {string} text
 * @returns {Generator<{ line: number, value: any }>}
 */
export function* objectsIn(text) {
  /** @type {Set<string>[]} */
  const open = []; // the keys of each object that has begun
  let [line, began, start, depth, previous] = [1, 1, 0, 0, ""];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token[0] === "\r" || token === "\n") {
      line += 1;
      continue;
    }
    if (depth === 0) {
      if (token !== "{") throw damaged(line, "this is not a line of a Clashlog export.");
      [began, start] = [line, index];
    }
    if (token === '"') break;
    if (token === "{") open.push(new Set());
    else if (token === "}") open.pop();
    else if (token === ":") addKey(open.at(-1), parsed(previous, began), began);
    if (token === "{" || token === "[") depth += 1;
    else if (token === "}" || token === "]") depth -= 1;
    if (depth > MAX_DEPTH) throw damaged(began, "the JSON is nested too deeply.");
    if (depth === 0) yield { line: began, value: parsed(text.slice(start, index + 1), began) };
    previous = token;
  }
  if (depth > 0) throw damaged(began, "this is not whole JSON, and the file may have been cut off.");
}

/** @param {Set<string> | undefined} keys @param {string} key @param {number} line */
function addKey(keys, key, line) {
  if (keys?.has(key)) throw damaged(line, `the key '${String(key).slice(0, 60)}' stands twice in one object.`);
  keys?.add(key);
}

/** @param {string} json @param {number} line */
function parsed(json, line) {
  try {
    return JSON.parse(json);
  } catch {
    throw damaged(line, "this is not JSON.");
  }
}
