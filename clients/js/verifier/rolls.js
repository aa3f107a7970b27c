// One roll: the faces that a seed gives it, and whether it agrees with itself.

import { NotItsRoll, workOut } from "./expression.js";
import { BadEvent } from "./report.js";
import { hexToBytes, hmac, sha256, utf8ToBytes } from "./vendor/noble.js";

/** @import { Event } from "./log.js" */

const MAX_SIDES = 1000;

/** @type {(numbers: number[]) => string} */
export const listed = (numbers) => `[${numbers.join(", ")}]`;

/**
 * The faces that a seed gives to dice of these sides.
 * @param {string} seed
 * @param {string} mix
 * @param {string} key
 * @param {number[]} dice
 */
export function derive(seed, mix, key, dice) {
  const stream = words(hexToBytes(seed), `${mix}/${key}`);
  return dice.map((sides) => {
    let word;
    do word = stream.next().value;
    while (word >= 2 ** 32 - (2 ** 32 % sides));
    return (word % sides) + 1;
  });
}

/** @param {Uint8Array} seed @param {string} name @returns {Generator<number, never>} */
function* words(seed, name) {
  for (let number = 0; ; number++) {
    const block = hmac(sha256, seed, utf8ToBytes(`${name}/${number}`));
    const view = new DataView(block.buffer, block.byteOffset);
    for (let at = 0; at < block.length; at += 4) yield view.getUint32(at);
  }
}

/**
 * Check that a roll's dice can show its faces, and that these make its total.
 * @param {Event} roll
 */
export function checkWorking(roll) {
  /** @type {Event & { dice?: number[] }} */
  const { seq, dice = [], faces } = roll;
  const canShow = dice.every((sides, place) => 1 <= faces[place] && faces[place] <= sides && sides <= MAX_SIDES);
  if (!canShow || faces.length !== dice.length) {
    throw new BadEvent(seq, `shows ${listed(faces)}, which dice of ${listed(dice)} sides cannot.`);
  }
  if (typeof roll.expression !== "string") return;
  /** @type {Event} */
  const recorded = { dropped: [], ...roll };
  for (const [field, value] of Object.entries(resultOf(roll))) {
    const [has, gives] = [recorded[field], value].map((it) => JSON.stringify(it ?? null));
    if (has !== gives)
      throw new BadEvent(seq, `has the ${field} ${has.slice(0, 200)}, but its dice give ${gives.slice(0, 200)}.`);
  }
}

/**
 * The fields that follow from a roll's expression and faces.
 * @param {Event} roll
 */
function resultOf(roll) {
  let working;
  try {
    working = workOut(roll.expression, roll.dice, roll.faces);
  } catch (error) {
    if (!(error instanceof NotItsRoll)) throw error;
    throw new BadEvent(roll.seq, `is not a roll of '${roll.expression.slice(0, 200)}'. ${error.message}`);
  }
  if (roll.type === "rolled") return working;
  const [isCheck, atMost] = [typeof roll.needs === "number", roll.succeeds === "at_most"];
  let { total } = working;
  if (!(isCheck && atMost)) for (const { value } of roll.modifiers ?? []) total += value;
  return { ...working, total, success: isCheck ? (atMost ? total <= roll.needs : total >= roll.needs) : null };
}
