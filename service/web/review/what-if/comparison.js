// A what-if's preview: what difference it makes, and both versions side by side.

import { momentOf } from "../../../shared/play/describe.js";
import { Roster } from "../../../shared/play/fighter.js";
import { counted } from "../../../shared/ui/words.js";
import { html, useState } from "../../../shared/vendor/preact.js";
import { ContestCard } from "../contest.js";
import { itemsOf } from "../reading.js";
import { Shifts, plainly } from "./outlook.js";

/** @import { Table } from "../../../shared/model/table.js" */
/** @import { Fighter } from "../../../shared/types.js" */
/** @import { Comparison } from "../types.js" */

/** How much of each version is told before the rest is asked for. */
const FIRST_SHOWN = 24;

/** @param {{ table: Table, compared: Comparison }} props */
export function Verdict({ table, compared }) {
  const { same, first_difference: parting, shifts, stopped, throwaway, warnings = [] } = compared;
  const heading = parting ? `It goes otherwise from round ${parting.round}, phase ${parting.phase}` : "It ends otherwise";
  const cut = stopped && `Both are compared only up to round ${stopped.round}, phase ${stopped.phase}.`;
  const madeUp = `This preview needed ${counted(throwaway.length, "roll")} that nobody has made.`;
  return html`<div class="entry says" role="group" aria-label="Preview">
    <h3>${same ? "It makes no difference" : heading}</h3>
    ${!same && html`<${Shifts} table=${table} shifts=${shifts} />`}
    ${stopped && html`<p>${cut} ${plainly(table, stopped.detail)}</p>`}
    ${throwaway.length > 0 && html`<p class="risk">${madeUp} It uses made-up dice, which foretell nothing.</p>`}
    ${warnings.map(({ detail }) => html`<p class="risk">${plainly(table, detail)}</p>`)}
  </div>`;
}

/** @param {{ table: Table, fighters: readonly Fighter[], label: string }} props */
export const Fighters = ({ table, fighters, label }) =>
  html`<div class="then" role="group" aria-label=${label} tabindex="0"><${Roster} table=${table} fighters=${fighters} /></div>`;

/** @param {{ table: Table, compared: Comparison }} props */
export function SideBySide({ table, compared: { recorded, what_if } }) {
  const [shown, show] = useState(FIRST_SHOWN);
  const versions = Object.entries({ "As it happened": recorded, "What if": what_if }).map(([name, played]) => {
    const items = itemsOf(played);
    const told = items.slice(0, shown).map(({ line, contest }) => {
      const sentence = html`<span data-type=${line.type}>${line.text}</span>`;
      return html`<li>${contest ? html`<${ContestCard} table=${table} contest=${contest} brief />` : sentence}</li>`;
    });
    return html`<section class="stack" aria-label=${name}>
      <div class="spread"><h3>${name}</h3><small>${momentOf(played)}</small></div>
      <${Fighters} table=${table} fighters=${played.combatants} label="${name}: the fighters" />
      <ol class="telling">${told}</ol>
      ${items.length > shown && html`<button type="button" onClick=${() => show(shown * 4)}>Tell more</button>`}
    </section>`;
  });
  return html`<div class="halves">${versions}</div>`;
}
