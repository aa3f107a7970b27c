// The declarations and standing orders that the viewer may see, and withdrawing his own.

import { ActionButton } from "../../ui/action.js";
import { Fold, Panel } from "../../ui/parts.js";
import { counted } from "../../ui/words.js";
import { html } from "../../vendor/preact.js";
import { declared, namesFor } from "../describe.js";

/** @import { Table } from "../../model/table.js" */
/** @import { Fighter } from "../../types.js" */
/** @import { Plans } from "./plans.js" */

/** @param {{ table: Table, plans: Plans }} props */
export function Declared({ table, plans }) {
  const { combatants, status, locked } = table.state;
  // An empty declaration is worth showing only while it can be withdrawn.
  const ready = combatants.filter(
    ({ declaration, standing_orders }) =>
      (locked ? declaration?.maneuvers.length : declaration) || Object.keys(standing_orders ?? {}).length,
  );
  if (!ready.length || status !== "running") return null;
  const [bots, people] = [ready.filter(({ bot }) => bot), ready.filter(({ bot }) => !bot)];
  const list = (/** @type {Fighter[]} */ fighters) =>
    html`<ul>${fighters.map((it) => html`<${Row} key=${it.id} table=${table} plans=${plans} fighter=${it} />`)}</ul>`;
  return html`<${Panel} title="Declared" class="declared">
    ${people.length > 0 && list(people)}
    ${bots.length > 0 && html`<${Fold} summary=${counted(bots.length, "bot")}>${list(bots)}<//>`}
  <//>`;
}

/** @param {{ table: Table, plans: Plans, fighter: Fighter }} props */
function Row({ table, plans, fighter: { id, yours, bot, declaration, standing_orders } }) {
  const [name, orders] = [table.nameOf(id), Object.values(standing_orders ?? {})];
  const said = (declaration ? [declaration.maneuvers] : orders).map((it) => declared(it, namesFor(table, id)));
  async function withdraw() {
    if (declaration) plans.set([[id, { maneuvers: declaration.maneuvers, standing: false }]]);
    await table.combat.withdraw(id);
  }
  const canWithdraw = yours && table.canWrite && !table.state.locked && !bot;
  return html`<li>
    <p><strong>${name}</strong>: ${said.join("; ")}${orders.length > 0 && html`<small> · standing order</small>`}</p>
    ${canWithdraw && html`<${ActionButton} aria-label="Withdraw for ${name}" onPress=${withdraw}>Withdraw<//>`}
  </li>`;
}
