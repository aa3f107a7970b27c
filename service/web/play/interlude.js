// What there is to do before the first round, and after the last.

import { ActionButton } from "../../shared/ui/action.js";
import { Panel } from "../../shared/ui/parts.js";
import { html } from "../../shared/vendor/preact.js";
import { linkTo } from "../address.js";
import { CloseButton } from "./closing.js";

/** @import { Table } from "../../shared/model/table.js" */

/** @param {{ table: Table }} props */
export function Interlude({ table }) {
  /** @type {(view: string, label: string) => unknown} */
  const link = (view, label) => html`<a class="button" href=${linkTo({ ...table.place, view })}>${label}</a>`;
  if (table.state.status === "setup") {
    if (!table.rules) {
      return html`<${Panel} title="Not yet begun"><p class="hint">The game master will start the fight.</p><//>`;
    }
    return html`<${Panel} title="Ready when you are">
      <p class="hint">Hand each player a link. You act for everyone else.</p>
      ${table.sides.length < 2 && html`<p class="problem">Nobody has a foe yet. Add a fighter on another side.</p>`}
      <div class="actions">
        <${ActionButton} class="primary" onPress=${() => table.combat.start()}>Start the fight<//>
        ${link("table", "Invite players")}
      </div>
    <//>`;
  }
  return html`<${Panel} title="After the fight">
    <p class="hint">
      ${
        table.isOpen
          ? "Until it is closed, a round can still be disputed or undone."
          : "The dice seed is revealed, so every roll can be checked."
      }
    </p>
    <div class="actions">
      ${table.rules && html`<${CloseButton} table=${table} class="primary" />`}
      ${table.isGm && table.canWrite && link("table", "On to the next fight")}
      ${link("review", "Review it")} ${link("charts", "See the charts")}
    </div>
  <//>`;
}
