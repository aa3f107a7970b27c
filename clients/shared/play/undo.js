// Undo and redo. Each names the move that it concerns, and is refused if play has moved on since that was read.

import { useDraft } from "../model/draft.js";
import { DialogButton, FormDialog } from "../ui/dialog.js";
import { SelectField, TextField } from "../ui/fields.js";
import { Loaded, useLoad } from "../ui/load.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Table } from "../model/table.js" */
/** @import { Reply } from "../types.js" */
/** @import { Load } from "../ui/load.js" */
/** @import { Story, Told } from "./story/load.js" */

/** @typedef {Reply<"timeline">} Timeline */
/** @typedef {{ table: Table, timeline: Load<Timeline>, told: Told[], onClose: () => void }} Props */

const MAX_LINES = 40;
/** What no undo takes back. */
const LASTING = new Set(["undone", "redone", "disputed", "ruled", "entropy_added", "seed_revealed", "roll_revealed"]);

export const UNDO_DICE = [
  ["keep", "Keep the same faces"],
  ["fresh", "Roll everything afresh"],
];

/** @param {{ table: Table, story: Story }} props */
export function UndoButtons({ table, story }) {
  /** @type {Load<Timeline>} */
  const timeline = useLoad((signal) => table.combat.request("GET", "timeline", { signal }), [table], table.state.seq);
  /** @type {(label: string, move: string | null | undefined, dialog: (props: Props) => unknown) => unknown} */
  function button(label, move, dialog) {
    const props = { table, timeline, told: story.data?.events ?? [] };
    const draw = (/** @type {() => void} */ close) => html`<${dialog} ...${props} onClose=${close} />`;
    const attributes = { title: move ? `${label} ${move}` : undefined, disabled: !move && !timeline.error };
    return html`<${DialogButton} label=${label} ...${attributes}>${draw}<//>`;
  }
  return [button("Undo", timeline.data?.undo_move, UndoDialog), button("Redo", timeline.data?.redo_move, RedoDialog)];
}

/**
 * The timeline as it stood when a dialog was opened, once that has come, and the way to pin a later one.
 *
 * @type {(table: Table, timeline: Load<Timeline>) => [Timeline | undefined, () => void]}
 */
function usePinned(table, { data }) {
  const [openedAt] = useState(table.state.seq);
  const [pinned, pin] = useState(/** @type {Timeline | undefined} */ (undefined));
  if (!pinned && data && data.seq >= openedAt) pin(data);
  return [pinned, () => pin(data)];
}

/** @param {Props} props */
function UndoDialog({ table, timeline, told, onClose }) {
  const [pinned, pinLatest] = usePinned(table, timeline);
  const draft = useDraft(`${table.id}/undo`, { reason: "", dice: /** @type {"keep" | "fresh"} */ ("keep") });
  const latest = timeline.data ?? pinned;
  const hasMoved = Boolean(pinned) && latest?.undo_to !== pinned?.undo_to;
  async function send() {
    await table.combat.undo({ ...draft.value, to: pinned?.undo_to, seen: latest?.seq });
    draft.clear();
  }
  /** @param {Timeline} timeline */
  function account({ undo_move, undo_to }) {
    if (undo_to === null) return html`<p>There is nothing to undo.</p>`;
    const lost = told.filter(({ seq, voided }) => !voided && seq > undo_to && !hasMoved);
    return html`<p>This takes back <strong>${undo_move}</strong>, and all that followed from it.</p>
      <${Lines} label="What is taken back" told=${lost} />`;
  }
  const form = { disabled: hasMoved || !pinned?.undo_move, done: `Took back ${pinned?.undo_move}.` };
  return html`<${FormDialog} title="Undo" verb="Undo" onSend=${send} onClose=${onClose} ...${form}>
    <${Loaded} from=${{ ...timeline, data: pinned }}>${account}<//>
    ${
      hasMoved &&
      html`<div class="row moved-on" role="alert">
      <p class="problem">Play has moved on since you opened this.</p>
      <button type="button" onClick=${pinLatest}>Show the latest move</button>
    </div>`
    }
    <${TextField} label="Reason" help="Optional. Players see it." maxlength="2000" ...${draft.field("reason")} />
    <${SelectField} label="Dice" choices=${UNDO_DICE} ...${draft.field("dice")} />
  <//>`;
}

/** @param {Props} props */
function RedoDialog({ table, timeline, told, onClose }) {
  const [pinned] = usePinned(table, timeline);
  const hasMoved = Boolean(pinned && timeline.data) && timeline.data?.redo !== pinned?.redo;
  /** @param {Timeline} timeline */
  function account({ redo, redo_move, undos }) {
    const undo = undos.find(({ seq }) => seq === redo);
    if (!undo) return html`<p>There is nothing to redo.</p>`;
    const regained = told.filter(({ seq, voided }) => voided && seq > undo.to && seq < undo.seq);
    return html`<p>This brings back play as far as <strong>${redo_move}</strong>.</p>
      <${Lines} label="What comes back" told=${regained} />`;
  }
  const send = () => table.combat.redo({ undo: pinned?.redo });
  const form = { disabled: hasMoved || !pinned?.redo, done: `Brought back ${pinned?.redo_move}.` };
  return html`<${FormDialog} title="Redo" verb="Redo" onSend=${send} onClose=${onClose} ...${form}>
    <${Loaded} from=${{ ...timeline, data: pinned }}>${account}<//>
    ${hasMoved && html`<p class="problem moved-on" role="alert">Play has moved on since you opened this.</p>`}
  <//>`;
}

/** @param {{ label: string, told: Told[] }} props */
function Lines({ label, told }) {
  const lines = told.filter(({ type }) => !LASTING.has(type));
  if (!lines.length) return null;
  return html`<ol class="excerpt" aria-label=${label} tabindex="0">
    ${lines.slice(0, MAX_LINES).map(({ seq, sentence }) => html`<li key=${seq}>${sentence}</li>`)}
    ${lines.length > MAX_LINES && html`<li class="hint">And ${lines.length - MAX_LINES} more.</li>`}
  </ol>`;
}
