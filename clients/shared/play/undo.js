// Undo and redo. Each names the move that it concerns, and is refused if play has moved on since that was read.

import { useDraft } from "../model/draft.js";
import { DialogButton, FormDialog } from "../ui/dialog.js";
import { SelectField, TextField } from "../ui/fields.js";
import { useLoad } from "../ui/load.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Table } from "../model/table.js" */
/** @import { Story, Told } from "./story/load.js" */
/** @import { Reply } from "../types.js" */

/** @typedef {Reply<"timeline">} Timeline */
/** @typedef {{ table: Table, timeline: Timeline, told: Told[], onClose: () => void }} Props */

const MAX_LINES = 40;

export const UNDO_DICE = [
  ["keep", "Keep: the same roll gets the same faces"],
  ["fresh", "Fresh: everything is rolled anew"],
];

/** @param {{ table: Table, story: Story }} props */
export function UndoButtons({ table, story }) {
  const { data: timeline } = useLoad(
    /** @returns {Promise<Timeline>} */
    (signal) => table.combat.request("GET", "timeline", { signal }),
    [table],
    table.state.seq,
  );
  /** @type {(label: string, move: string | null | undefined, dialog: (props: Props) => unknown) => unknown} */
  function button(label, move, dialog) {
    const props = { table, timeline, told: story.data?.events ?? [] };
    const draw = (/** @type {() => void} */ close) => timeline && html`<${dialog} ...${props} onClose=${close} />`;
    const isReady = move && timeline && timeline.seq >= table.state.seq;
    return html`<${DialogButton} label=${label} title=${move ? `${label} ${move}` : undefined} disabled=${!isReady}>${draw}<//>`;
  }
  return html`${button("Undo", timeline?.undo_move, UndoDialog)}${button("Redo", timeline?.redo_move, RedoDialog)}`;
}

/** @param {Props} props */
function UndoDialog({ table, timeline, told, onClose }) {
  const [shown, show] = useState(timeline);
  const draft = useDraft(`${table.id}/undo`, { reason: "", dice: /** @type {"keep" | "fresh"} */ ("keep") });
  const hasMoved = timeline.undo_to !== shown.undo_to;
  const lost = told.filter(({ seq, voided }) => !voided && seq > (shown.undo_to ?? 0) && seq <= shown.seq);
  async function send() {
    await table.combat.undo({ ...draft.value, to: shown.undo_to, seen: hasMoved ? shown.seq : timeline.seq });
    draft.clear();
  }
  return html`<${FormDialog} title="Undo" verb="Undo" disabled=${hasMoved} onSend=${send} onClose=${onClose} done="Took back ${shown.undo_move}.">
    <p>This takes back <strong>${shown.undo_move}</strong>, and all that followed from it. The story keeps it, struck out.</p>
    <${Lines} label="What is taken back" told=${lost} />
    ${hasMoved &&
    html`<div class="row" role="alert">
      <p class="problem">Play has moved on since you opened this.</p>
      ${timeline.undo_move && html`<button type="button" onClick=${() => show(timeline)}>Show the latest move</button>`}
    </div>`}
    <${TextField} label="Reason" help="Optional. Players see it." maxlength="2000" ...${draft.field("reason")} />
    <${SelectField} label="Dice" choices=${UNDO_DICE} ...${draft.field("dice")} />
  <//>`;
}

/** @param {Props} props */
function RedoDialog({ table, timeline, told, onClose }) {
  const [{ redo, redo_move, undos }] = useState(timeline);
  const undo = undos.find(({ seq }) => seq === redo);
  const regained = told.filter(({ seq, voided }) => undo && voided && seq > undo.to && seq < undo.seq);
  const hasMoved = timeline.redo !== redo;
  const send = () => table.combat.redo({ undo: redo });
  return html`<${FormDialog} title="Redo" verb="Redo" disabled=${hasMoved} onSend=${send} onClose=${onClose} done="Brought back ${redo_move}.">
    <p>This brings back play as far as <strong>${redo_move}</strong>.</p>
    <${Lines} label="What comes back" told=${regained} />
    ${hasMoved && html`<p class="problem" role="alert">Play has moved on since you opened this.</p>`}
  <//>`;
}

/** What no undo takes back. */
const LASTING = new Set(["undone", "redone", "disputed", "ruled", "entropy_added", "seed_revealed", "roll_revealed"]);

/** @param {{ label: string, told: Told[] }} props */
function Lines({ label, told }) {
  const lines = told.filter(({ type }) => !LASTING.has(type));
  if (!lines.length) return null;
  return html`<ol class="excerpt" aria-label=${label} tabindex="0">
    ${lines.slice(0, MAX_LINES).map(({ seq, sentence }) => html`<li key=${seq}>${sentence}</li>`)}
    ${lines.length > MAX_LINES && html`<li class="hint">And ${lines.length - MAX_LINES} more.</li>`}
  </ol>`;
}
