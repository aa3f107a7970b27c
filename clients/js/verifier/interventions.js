// Lists what rests on somebody's word, or can get round the dice: no check can say whether it was fair.

import { listed } from "./rolls.js";

/** @import { Event } from "./log.js" */
/** @typedef {{ seq: number, kind: "undo" | "correction" | "table_dice" | "undone_roll", text: string }} Intervention */

/** @type {(roll: Event) => string} */
const roller = (roll) => roll.combatant ?? roll.actor ?? "";

/**
 * The undos, corrections, table dice and undone free rolls among well-formed events.
 * @param {Event[]} events
 */
export function interventionsIn(events) {
  /** @type {Event[]} */
  let standing = [];
  for (const event of events) {
    if (event.type === "undone") standing.push(event);
    if (event.type === "redone") standing = standing.filter(({ seq }) => seq < event.undo);
  }
  const freeRolls = events.filter(({ type }) => type === "free_rolled");
  /** @type {Intervention[]} */
  const found = [];
  for (const event of events) {
    const { seq, type } = event;
    if (type === "undone") found.push({ seq, kind: "undo", text: undoText(event, standing.includes(event)) });
    if (type === "corrected")
      found.push({ seq, kind: "correction", text: `Corrected ${event.combatant ?? "the options"}: ${event.reason}` });
    if ((type === "rolled" || type === "free_rolled") && event.source === "table") {
      const amending = event.origin ? `, amending event ${event.origin}` : "";
      found.push({
        seq,
        kind: "table_dice",
        text: `Table dice for ${roller(event)}: ${listed(event.faces)}, entered by ${event.actor}${amending}`,
      });
    }
    const undo = type === "free_rolled" && standing.find((it) => it.to < seq && seq < it.seq);
    if (undo) found.push({ seq, kind: "undone_roll", text: undoneRollText(event, undo, freeRolls) });
  }
  return found;
}

/** @param {Event} undo @param {boolean} stands */
function undoText({ to, dice, reason }, stands) {
  const how = `${dice === "fresh" ? "fresh dice" : "the same dice"}${stands ? "" : ", later redone"}`;
  return `Undo to event ${to} with ${how}: ${reason || "no reason given"}`;
}

/** @param {Event} roll @param {Event} undo @param {Event[]} freeRolls */
function undoneRollText(roll, undo, freeRolls) {
  const next = freeRolls.find((it) => it.seq > undo.seq && roller(it) === roller(roll));
  const replaced = next ? `${next.expression} = ${next.total} at event ${next.seq}` : "none";
  const undone = `${roller(roll)} rolled ${roll.expression} = ${roll.total}, undone at event ${undo.seq}`;
  return `${undone}; the next roll: ${replaced}`;
}
