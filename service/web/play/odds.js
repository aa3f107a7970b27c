// The exact odds of a declaration in the making, from what the viewer may know.

import { grid, h, hint } from "../ui/dom.js";
import { dialog } from "../ui/forms.js";
import { declared, percent, words } from "../ui/words.js";

/** @import { Table } from "../table.js" */
/** @import { Reply, Schemas } from "../types.js" */
/** @import { Draft } from "./draft.js" */

/**
 * @param {Table} table
 * @param {Draft} draft
 */
export async function showOdds(table, { prompt: { combatant }, maneuvers }) {
  /** @type {Reply<"odds", "post">} */
  const { attacks, assumed, caveat } = await table.combat.request("POST", "odds", { body: { combatant, maneuvers } });
  const rows = attacks.map(({ target, weapon, kind, hit, outcomes, mean_damage }) => [
    [table.nameOf(target), " ", h("small", {}, (weapon && table.weaponNames(combatant)(weapon)) ?? words(weapon ?? kind))],
    h("strong", { title: hit.exact }, percent(hit.value)),
    percent(outcomes.critical.value),
    percent(outcomes.fumble.value),
    mean_damage.value.toFixed(1),
  ]);
  const figures = rows.length
    ? grid(["Against", "Hit", "Critical", "Fumble", "Mean damage"], rows)
    : h("p", {}, "Nothing in it is rolled against a foe.");
  dialog(
    `The odds for ${table.nameOf(combatant)}`,
    h(
      "div",
      { class: "stack" },
      figures,
      assumed.map((it) => assumption(table, it)),
      hint(caveat),
    ),
  );
}

/**
 * @param {Table} table
 * @param {Schemas["Assumed"]} assumed
 */
function assumption(table, { combatant, sheet_basis, maneuvers_basis, maneuvers }) {
  const name = table.nameOf(combatant);
  const guesses = [
    sheet_basis !== "known" && `The sheet of ${name} is secret, so these figures are against a stand-in.`,
    maneuvers && maneuvers_basis !== "known" && `${name} is taken to declare: ${declared(maneuvers, table.nameOf)}.`,
  ].filter(Boolean);
  return guesses.length > 0 && h("p", {}, guesses.join(" "));
}
