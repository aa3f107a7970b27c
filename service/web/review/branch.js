// Branching off: a new fight that shares this one's past. The dialog shows just where it will begin.

import { useDraft } from "../../shared/model/draft.js";
import { momentOf, someOf } from "../../shared/play/describe.js";
import { Roster } from "../../shared/play/fighter.js";
import { FormDialog } from "../../shared/ui/dialog.js";
import { TextField } from "../../shared/ui/fields.js";
import { Loaded, useLoad } from "../../shared/ui/load.js";
import { html } from "../../shared/vendor/preact.js";
import { goTo } from "../address.js";
import { keepSeats } from "../keyring.js";

/** @import { Table } from "../../shared/model/table.js" */
/** @import { State } from "../../shared/types.js" */

/** @typedef {{ state: State, before?: string, after?: string }} Point with the sentences on either side of it */

/** How many events on either side of the point are searched for a sentence. */
const REACH = 40;

/** @param {{ table: Table, seq: number, onClose: () => void }} props */
export function BranchDialog({ table, seq, onClose }) {
  const point = useLoad((signal) => pointNear(table, seq, signal), [seq]);
  const draft = useDraft(`${table.id}/branch`, { name: `${table.state.name.slice(0, 180)} (branch)` });
  async function send() {
    const { id, gm_token, seats } = await table.combat.command("fork", { ...draft.value, at: point.data?.state.seq });
    draft.clear();
    keepSeats(id, seats);
    goTo({ token: gm_token, view: "table" });
  }

  /** @param {Point} point */
  function draw({ state, before, after }) {
    const then = table.asOf(state);
    return html`<dl class="facts">
        <dt>It begins at</dt><dd><strong>${momentOf(state)}</strong></dd>
        ${before && html`<dt>Last kept</dt><dd>${before}</dd>`}
        ${after && html`<dt>First left out</dt><dd>${after}</dd>`}
        ${state.waiting_for.length > 0 && html`<dt>Waiting for</dt><dd>${someOf(state.waiting_for.map(then.nameOf))}</dd>`}
      </dl>
      ${state.seq < seq &&
      html`<p class="hint">The moment on show is in the middle of a move, so it begins just before that move.</p>`}
      <div class="then" role="group" aria-label="As it begins" tabindex="0">
        <${Roster} table=${then} fighters=${state.combatants} />
      </div>`;
  }
  const done = "This is the new fight. The old one is as it was.";
  return html`<${FormDialog} title="Branch off" verb="Open it" disabled=${!point.data} onSend=${send} onClose=${onClose}
    done=${done}>
    <p>This opens a new fight, with new dice and a new link for each seat. The present fight stays as it is.</p>
    <${Loaded} from=${point}>${draw}<//>
    <${TextField} label="Name" required ...${draft.field("name")} />
  <//>`;
}

/** @type {(table: Table, seq: number, signal: AbortSignal) => Promise<Point>} */
async function pointNear({ combat }, seq, signal) {
  /** @type {State} */
  const state = await combat.request("GET", "", { query: { at: seq, between_commands: true }, signal });
  const query = { told: true, after: Math.max(0, state.seq - REACH), limit: 2 * REACH };
  /** @type {{ items: { seq: number, sentence?: string }[] }} */
  const { items } = await combat.request("GET", "events", { query, signal });
  const told = items.filter(({ sentence }) => sentence);
  return {
    state,
    before: told.findLast((it) => it.seq <= state.seq)?.sentence,
    after: told.find((it) => it.seq > state.seq)?.sentence,
  };
}
