// Choosing a recorded roll, and giving it other faces.

import { wordFor } from "../../shared/play/describe.js";
import { DiceBoxes } from "../../shared/ui/fields.js";
import { html } from "../../shared/vendor/preact.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { Roll } from "./types.js" */

/** @typedef {readonly (number | null)[]} Typed */

/**
 * Such as "Astrid, attack: 12".
 *
 * @type {(table: Table, roll: Roll) => string}
 */
export function rollName({ ruleset }, roll) {
  const what = "total" in roll ? (roll.label ?? roll.expression) : wordFor(ruleset, roll.purpose);
  return `${roll.name}, ${what}: ${roll.faces.join(", ")}`;
}

/** @type {(roll: Roll, faces: Typed) => boolean} */
export const differ = (roll, faces) => faces.join() !== roll.faces.join();

/** @param {{ roll: Roll, name: string, value: Typed, onValue: (faces: Typed) => void }} props */
export function OtherFaces({ roll, name, value, onValue }) {
  const dice = value.map((_, index) => roll.dice[Math.min(index, roll.dice.length - 1)]);
  // With other faces, dice that explode or are rolled again can be more or fewer.
  const mayVary = /[!r]/i.test(roll.expression ?? "");
  return html`<${DiceBoxes} name=${name} dice=${dice} value=${value} onValue=${onValue} />
    ${mayVary &&
    html`<div class="row">
      <button type="button" onClick=${() => onValue([...value, null])}>One die more</button>
      <button type="button" disabled=${value.length < 2} onClick=${() => onValue(value.slice(0, -1))}>One die fewer</button>
    </div>`}`;
}
