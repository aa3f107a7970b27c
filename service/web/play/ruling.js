// The game master's say over the course of play.

import { hint } from "../ui/dom.js";
import { sidesOf } from "../table.js";
import { ask, field, select, text, ticks } from "../ui/forms.js";
import { words } from "../ui/words.js";

/** @import { Table } from "../table.js" */

export const undoDice = () =>
  select([
    ["keep", "Keep: the same roll gets the same faces"],
    ["fresh", "Fresh: everything is rolled anew"],
  ]);

/**
 * @param {Table} table
 * @param {{ to: number, what: string }} [point] without it, the last move is undone
 */
export function askToUndo(table, point) {
  const [reason, dice] = [text({ maxlength: 2000 }), undoDice()];
  const send = () => table.combat.command("undo", { to: point?.to, reason: reason.value, dice: dice.value });
  ask(
    point ? `Undo to ${point.what}` : "Undo the last move",
    "Undo",
    send,
    hint("Nothing is deleted: what is undone stays in the review, struck out."),
    field("Reason", reason, "Optional. Players see it."),
    field("Dice", dice),
  );
}

/** @param {Table} table */
export function askToAdvance(table) {
  const prompts = table.state.prompts.filter((prompt) => !(prompt.kind === "roll" && prompt.requested));
  const labels = prompts.map((prompt) => {
    const what =
      prompt.kind === "roll" ? `${words(prompt.purpose)} roll` : prompt.kind === "claim" ? "claims" : "declaration";
    return /** @type {const} */ ([prompt.id, `${table.nameOf(prompt.combatant)}: ${what}`]);
  });
  const chosen = ticks(
    "Stop waiting for",
    labels,
    prompts.map(({ id }) => id),
  );
  const send = () => {
    if (!chosen.read().length) throw new Error("Tick at least one.");
    return table.combat.command("advance", { prompts: chosen.read() });
  };
  const note = hint("A declaration gets a defensive default, a roll gets the server's dice, and a claim is struck.");
  ask("Stop waiting", "Go on", send, note, chosen.element);
}

/** @param {Table} table */
export function askToClose(table) {
  const sides = sidesOf(table.state.combatants).map((side) => /** @type {const} */ ([side, side]));
  const [winner, reason] = [select([["", "The side left standing, if any"], ...sides], table.state.winner), text()];
  ask(
    "Close the fight",
    "Close for good",
    () => table.combat.close({ winner: winner.value || undefined, reason: reason.value }),
    hint("This cannot be undone. It reveals the dice seed, so that every roll can be checked."),
    field("Winner", winner),
    field("Reason", reason, "Optional."),
  );
}
