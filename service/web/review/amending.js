// Putting a mistyped table roll right.

import { fill, h, hint } from "../ui/dom.js";
import { ask, diceBoxes, field, select, text } from "../ui/forms.js";
import { notify } from "../ui/notices.js";
import { words } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Schemas } from "../types.js" */
/** @typedef {Pick<Schemas["AuditedRoll"], "seq" | "combatant" | "purpose" | "dice" | "faces" | "source">} Roll */

/**
 * A player may amend only while the phase is still being rolled, when there is no contest yet.
 *
 * @param {Table} table
 * @param {Roll} roll
 */
export const mayAmend = (table, roll) => table.rules && roll.source === "table";

/**
 * A menu of rolls, and boxes for other faces of the chosen one.
 *
 * @param {Table} table
 * @param {readonly Roll[]} rolls
 */
export function otherFaces(table, rolls) {
  const label = (/** @type {Roll} */ roll) =>
    `${table.nameOf(roll.combatant)}, ${words(roll.purpose)}: ${roll.faces.join(", ")} (event ${roll.seq})`;
  const menu = select(rolls.map((roll) => [String(roll.seq), label(roll)]));
  const holder = h("div");
  /** @type {ReturnType<typeof diceBoxes>} */
  let boxes;
  const choose = () => {
    const { dice, faces } = rolls[menu.selectedIndex];
    boxes = diceBoxes(dice, faces);
    fill(holder, boxes.element);
  };
  menu.oninput = choose;
  choose();
  return {
    element: h("div", { class: "stack" }, field("Roll", menu), holder),
    read: () => ({ roll: Number(menu.value), faces: boxes.read() }),
  };
}

/**
 * @param {Table} table
 * @param {readonly Roll[]} rolls
 */
export function askToAmend(table, rolls) {
  const [faces, reason] = [otherFaces(table, rolls), text()];
  const send = async () =>
    tellIfStopped(await table.combat.command("amendments", { ...faces.read(), reason: reason.value }));
  const note = hint("Enter what the dice really showed. Play is gone through again with all other dice as they were.");
  ask("Amend a roll", "Amend", send, note, faces.element, field("Reason", reason, "Optional. Players see it."));
}

/**
 * A line of the story has only the seq of its roll.
 *
 * @param {Table} table
 * @param {number} seq
 */
export async function amendRollAt(table, seq) {
  const {
    items: [roll],
  } = await table.combat.request("GET", "events", { query: { after: seq - 1, limit: 1 } });
  if (roll.source === "server") throw new Error("The server rolled that, so it cannot have been mistyped.");
  if (!table.fighter(roll.combatant)?.yours) throw new Error("That roll is not yours to amend.");
  askToAmend(table, [roll]);
}

/** @param {{ stopped: Schemas["Stop"] | null }} answer */
export function tellIfStopped({ stopped }) {
  if (stopped) notify(`Play goes on from round ${stopped.round}, phase ${stopped.phase}. ${stopped.detail}`, "bad");
}
