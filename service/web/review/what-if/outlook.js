// What playing again would change and cost, in words.

import { wordFor } from "../../../shared/play/describe.js";
import { inPlainWords } from "../../../shared/ui/explain.js";
import { counted, listed } from "../../../shared/ui/words.js";
import { html } from "../../../shared/vendor/preact.js";

/** @import { Table } from "../../../shared/model/table.js" */
/** @import { Schemas } from "../../../shared/types.js" */

const MAX_NAMED_ROLLS = 4;

/**
 * The service's reason, with fighters' names for their ids.
 *
 * @type {(table: Table, detail: string) => string}
 */
export const plainly = (table, detail) => inPlainWords(detail, (id) => table.fighter(id) && table.nameOf(id));

/** @param {Schemas["Stretch"]} stretch */
function stretchOf({ round, phase, last_round, last_phase, contests, free_rolls }) {
  const [first, last] = [`round ${round}, phase ${phase}`, `round ${last_round}, phase ${last_phase}`];
  const held = [contests && counted(contests, "contest"), free_rolls && counted(free_rolls, "free roll")];
  const named = held.filter((it) => it !== 0);
  return (first === last ? `in ${first}` : `from ${first} to ${last}`) + (named.length ? ` (${listed(named)})` : "");
}

/** @type {(table: Table, stop: Schemas["Stop"], tense: "is" | "was") => string} */
export const lossAt = (table, { lost, detail }, tense) => `The play ${stretchOf(lost)} ${tense} lost. ${plainly(table, detail)}`;

/** @param {{ table: Table, outlook: Schemas["ReplayOutlook"] }} props */
export function ReplayOutlook({ table, outlook: { exact, new_rolls = [], stopped, at_risk, plays_on } }) {
  /** @param {"server" | "table"} roller */
  function rollsOf(roller) {
    const rolls = new_rolls.filter(({ by }) => by === roller);
    const names = rolls.map(({ name, purpose, round }) => `${name}'s ${wordFor(table.ruleset, purpose)} in round ${round}`);
    const more = names.length - MAX_NAMED_ROLLS;
    return listed(more > 1 ? [...names.slice(0, MAX_NAMED_ROLLS), `${more} more`] : names);
  }
  const [byServer, byTable] = [rollsOf("server"), rollsOf("table")];
  return html`${exact && !stopped && html`<p>No play is lost, and no new roll is needed.</p>`}
    ${byServer && html`<p class="risk">Yet to be rolled, by the server: ${byServer}.</p>`}
    ${byTable && html`<p class="risk">Yet to be rolled, at the table: ${byTable}.</p>`}
    ${new_rolls.length > 0 && html`<p class="risk">So the result may differ from the preview.</p>`}
    ${stopped && html`<p class="loss">${byServer && "If they fall as in the preview: "}${lossAt(table, stopped, "is")}</p>`}
    ${at_risk && html`<p class="risk">The play ${stretchOf(at_risk)} is lost from wherever the new dice make it impossible.</p>`}
    ${plays_on && html`<p class="risk">Bots or standing orders then make new moves.</p>`}`;
}

/** @param {{ table: Table, shifts: readonly Schemas["Shift"][] }} props */
export function Shifts({ table, shifts }) {
  if (!shifts.length) return html`<p>Every fighter ends up as he did.</p>`;
  return shifts.map((shift) => {
    const name = table.fighter(shift.combatant) ? table.nameOf(shift.combatant) : shift.name;
    return html`<p><strong>${name}:</strong> ${changesIn(table, shift).join(", ") || "other wounds, at the same HP"}</p>`;
  });
}

/** @type {(table: Table, shift: Schemas["Shift"]) => string[]} */
function changesIn({ ruleset }, shift) {
  const { hp_recorded, hp_what_if, temp_hp, bruises, gained, lost, counters, effects_gained = [], effects_lost = [] } = shift;
  const counts = [["temporary HP", temp_hp], ["in bruises", bruises], ...Object.entries(counters ?? {})];
  return [
    ...(hp_what_if === hp_recorded ? [] : [`${hp_what_if} HP in place of ${hp_recorded}`]),
    ...counts.flatMap(([name, more]) => (more ? `${Math.abs(+more)} ${+more > 0 ? "more" : "less"} ${name}` : [])),
    ...gained.map((it) => wordFor(ruleset, it)),
    ...lost.map((it) => `not ${wordFor(ruleset, it)}`),
    ...effects_gained.map((it) => `with “${it}”`),
    ...effects_lost.map((it) => `without “${it}”`),
  ];
}
