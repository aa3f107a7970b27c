// Signed notes with Ed25519, and their keys as text, as https://c2sp.org/signed-note specifies them.

import { Unreadable } from "./report.js";
import { bytesToHex, concatBytes, hashes, sha256, sha512, utf8ToBytes, verify } from "./vendor/noble.js";

const MAX_CHARACTERS = 100_000;
const ED25519 = 1;
const KEY = /^["']*([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})["']*$/;
const SIGNATURE = /^— ([^\s+]+) ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;
const NOT_TEXT = /[\x00-\x09\x0b-\x1f\p{Surrogate}]/u;

/** @typedef {{ name: string, id: string, publicKey: Uint8Array }} VerifierKey */

/** A note cannot be trusted. The message completes a sentence that begins "The note". */
export class BadNote extends Error {}

/** @type {(base64: string) => Uint8Array} */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/**
 * A key as typed or pasted. Its id must fit, which catches a slip in copying it.
 * @param {string} text
 * @returns {VerifierKey}
 */
export function readKey(text) {
  const [, name, id, base64 = ""] = KEY.exec(text.trim()) ?? [];
  const bytes = bytesOf(base64);
  if (bytes[0] !== ED25519 || id !== bytesToHex(sha256(concatBytes(utf8ToBytes(`${name}\n`), bytes)).slice(0, 4))) {
    throw new Unreadable("A signer is a whole `key` from /v1/signing-keys: NAME+ID+KEY.");
  }
  return { name, id, publicKey: bytes.slice(1) };
}

/**
 * The text of a note that a trusted key signed. Signatures by other keys are ignored.
 * @param {string} note
 * @param {VerifierKey[]} trusted
 */
export function openNote(note, trusted) {
  const { text, signatures } = split(note);
  const ours = signatures.flatMap(({ name, id, signature }) =>
    trusted.filter((key) => key.name === name && key.id === id).map(({ publicKey }) => ({ publicKey, signature })),
  );
  if (ours.length === 0)
    throw new BadNote(`is signed by another key, ${signatures[0].name.slice(0, 60)}+${signatures[0].id}.`);
  hashes.sha512 = sha512; // its default is `crypto.subtle`, which a page on plain HTTP lacks
  for (const { publicKey, signature } of ours) {
    if (signature.length !== 64 || !verify(signature, utf8ToBytes(text), publicKey, { zip215: false })) {
      throw new BadNote("does not match its signature; it was changed after it was signed.");
    }
  }
  return text;
}

/** @param {string} note */
function split(note) {
  const blank = note.slice(0, -1).lastIndexOf("\n\n");
  const isText = note.length <= MAX_CHARACTERS && note.endsWith("\n") && !NOT_TEXT.test(note);
  if (!isText || blank < 0) throw new BadNote("is not a signed note.");
  const lines = note.slice(blank + 2, -1).split("\n");
  const signatures = lines.map((line) => {
    const [, name, base64] = SIGNATURE.exec(line) ?? [];
    if (!name) throw new BadNote("is not a signed note.");
    const bytes = bytesOf(base64);
    return { name, id: bytesToHex(bytes.slice(0, 4)), signature: bytes.slice(4) };
  });
  return { text: note.slice(0, blank + 1), signatures };
}
